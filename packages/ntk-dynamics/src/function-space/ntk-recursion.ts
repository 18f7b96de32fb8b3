import { block, type Block, copyBlock, dot, multiply, NDArray, requireMemory, rowOf, sizeOf } from '@bochner/numerics';
import { DenseNetwork } from '../finite/dense-network.js';
import { type FiniteNetwork, requireFiniteNetwork } from '../finite/finite-network.js';
import { createTraces, forwardPass } from '../finite/stages.js';
import { type Point, pointOf } from './functions.js';
import { inRange } from './magnitudes.js';

function scaledRows(matrix: Block, scales: Float64Array): Block {
  const scaled = copyBlock(matrix);
  scales.forEach((scale, row) => rowOf(scaled, row).set(rowOf(matrix, row).map((value) => scale * value)));
  return scaled;
}

/**
 * The NTK of each layer's pre-activations between two inputs, by the recursion
 * Θ⁽ˡ⁺¹⁾ = (σ_w² h·h′/n + σ_b²) I + (σ_w²/n) A diag(φ′) Θ⁽ˡ⁾ diag(φ′) Aᵀ. Each is a square matrix of that layer's width.
 */
export function ntkRecursion(network: FiniteNetwork, x: Point, z: Point = x): NDArray[] {
  if (!(requireFiniteNetwork('ntkRecursion', network) instanceof DenseNetwork))
    throw new RangeError('ntkRecursion: the network must have only dense layers and activations.');
  const stages = (network as DenseNetwork).stages();
  requireMemory(
    'ntkRecursion',
    stages.reduce((total, { bias }) => total + 2 * bias.length ** 2, 0),
    'Use a narrower network.',
  );
  const size = sizeOf(network.inputShape);
  const [left, right] = [x, z].map((point) => {
    const traces = createTraces(stages, block(1, size, pointOf(point, size)), true);
    forwardPass(stages, traces)();
    return traces;
  });
  let below: Block | undefined;
  return stages.map(({ weights, weightScale, biasScale }, index) => {
    const width = weights.columns;
    const kernel = block(width, width);
    if (below) {
      const [a, b] = [left, right].map((traces) => scaledRows(weights, traces[index - 1].slopes));
      multiply(a, multiply(below, b), { into: kernel, scale: weightScale ** 2, transposeA: true });
    }
    const own = weightScale ** 2 * dot(left[index].input.data, right[index].input.data) + biasScale ** 2;
    for (let unit = 0; unit < width; unit++) rowOf(kernel, unit)[unit] += own;
    below = kernel;
    return new NDArray(inRange('ntkRecursion: the kernel', kernel.data), [width, width]);
  });
}
