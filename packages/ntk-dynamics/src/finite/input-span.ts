// Gradient descent moves the first layer only within the span of the training inputs. With fewer examples than
// inputs, it is cheaper to train that layer in an orthonormal basis of the span. The result is the same.
import {
  type Block,
  cholesky,
  copyBlock,
  multiply,
  multiplyByTranspose,
  rowsOf,
  sharedBlock,
  solveTriangular,
} from '@bochner/numerics';
import type { Stage } from './stages.js';

const MAX_CANCELLATION = 1e4;

export interface SpanStage {
  /** Stands in for the first stage. Its weights are the change since the start. */
  stage: Stage;
  inputs: Block;
  /** Adds that change to the real first weights. */
  addTo(weights: Block): void;
}

/** Nothing, if the first `count` inputs are too many or too nearly dependent. */
export function inInputSpan(first: Stage, inputs: Block, count: number): SpanStage | undefined {
  if (2 * count > inputs.columns) return undefined;
  const trainInputs = rowsOf(inputs, 0, count);
  const gram = multiplyByTranspose(trainInputs);
  const factor = copyBlock(gram);
  if (!cholesky(factor)) return undefined;
  for (let i = 0; i < gram.data.length; i += count + 1)
    if (gram.data[i] > MAX_CANCELLATION * factor.data[i] ** 2) return undefined;
  const basis = solveTriangular(factor, copyBlock(trainInputs));
  const change = sharedBlock(count, first.weights.columns);
  return {
    stage: { ...first, weights: change, offset: multiply(inputs, first.weights, { scale: first.weightScale }) },
    inputs: multiply(inputs, basis, { transposeB: true }),
    addTo: (weights) => void multiply(basis, change, { into: weights, keep: 1, transposeA: true }),
  };
}
