import { type Kernel, requireKernel } from '@bochner/kernels';
import { block, type Block, blockOf, copyBlock, requireMemory, rowsOf } from '@bochner/numerics';
import { FiniteNetwork, inputsFor } from '../finite/finite-network.js';
import { gradientProducts } from '../finite/gradient-products.js';
import type { Problem } from '../problem.js';

function gramsOf(caller: string, model: Kernel | FiniteNetwork, { train, test }: Problem): Block[] {
  if (!(model instanceof FiniteNetwork)) {
    const kernel = requireKernel(caller, model);
    return [kernel.gram(train.x), ...(test ? [kernel.gram(test.x, train.x)] : [])].map(blockOf);
  }
  const [own, other] = [train, test].map((part) => part && model.gradients(inputsFor(`${caller}: x`, model, part.x)));
  const columns = train.y.data.length;
  return [
    gradientProducts(own!, undefined, model.outputs, 'matrix'),
    ...(other ? [gradientProducts(other, own, model.outputs, 'matrix')] : []),
  ].map((data) => block(data.length / columns, columns, data));
}

/**
 * The kernel between all the inputs and the training inputs, with `ridge` on its diagonal. A finite network's couples
 * its outputs, and so has a row for each example and output.
 */
export function couplingOf(caller: string, model: Kernel | FiniteNetwork, problem: Problem, ridge: number): Block {
  requireMemory(`${caller}: the kernel`, 2 * problem.allInputs.shape[0] * problem.train.y.rows, 'Use fewer examples.');
  const [square, below] = gramsOf(caller, model, problem);
  for (let i = 0; i < square.data.length; i += square.rows + 1) square.data[i] += ridge;
  if (!below) return square;
  const whole = block(square.rows + below.rows, square.columns);
  copyBlock(square, rowsOf(whole, 0, square.rows));
  copyBlock(below, rowsOf(whole, square.rows, below.rows));
  return whole;
}
