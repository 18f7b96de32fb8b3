// How a description's layer becomes numbers, in either parameterisation.
import type { Weights } from '@bochner/kernels';
import { block, type Block, NDArray, type Random, rowOf } from '@bochner/numerics';
import type { LayerParameters } from './finite-network.js';

/** What the weights and the bias are multiplied by when they are used. */
export function scalesOf(
  { parameterization, weightStd, biasStd }: Weights,
  fanIn: number,
): { weightScale: number; biasScale: number } {
  return parameterization === 'ntk'
    ? { weightScale: weightStd / Math.sqrt(fanIn), biasScale: biasStd ?? 0 }
    : { weightScale: 1, biasScale: Number(biasStd !== undefined) };
}

export function drawWeights(layer: Weights, fanIn: number, width: number, source: Random): LayerParameters {
  const [weights, bias] = [source.normals(fanIn * width), source.normals(width)];
  if (layer.parameterization === 'standard') {
    weights.forEach((value, index) => (weights[index] = (value * layer.weightStd) / Math.sqrt(fanIn)));
    bias.forEach((value, index) => (bias[index] = value * (layer.biasStd ?? 0)));
  }
  return { weights: new NDArray(weights, [fanIn, width]), bias: new NDArray(bias, [width]) };
}

/** Rows whose inner products are the covariance of a dense layer's outputs over its own weights. */
export function readoutFeatures(hidden: Block, { weightStd, biasStd = 0 }: Weights): Block {
  const features = block(hidden.rows, hidden.columns + 1);
  const scale = weightStd / Math.sqrt(hidden.columns);
  for (let row = 0; row < hidden.rows; row++)
    rowOf(features, row)
      .fill(biasStd)
      .set(rowOf(hidden, row).map((value) => scale * value));
  return features;
}

export function nameOfWidths(widths: readonly number[]): string {
  return widths.length === 0 ? 'linear' : `width ${[...new Set(widths)].join(', ')}`;
}
