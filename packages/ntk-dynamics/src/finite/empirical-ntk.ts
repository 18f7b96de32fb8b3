// A dense layer's gradient is the outer product of its input and its delta, so its share of the kernel is a product of
// two Gram matrices, and no Jacobian is ever stored.
import { KernelMatrix } from '@bochner/kernels';
import {
  type ArrayInput,
  block,
  type Block,
  type Examples,
  multiply,
  multiplyByTranspose,
  requireFinite,
  requireMemory,
  sum,
  toExamples,
} from '@bochner/numerics';
import { type FiniteNetwork, inputsFor, nameOf, stagesOf } from './finite-network.js';
import { backward, createDeltas, createTraces, forward, type Stage } from './stages.js';

/** For each stage, its inputs and the derivatives of every output in its pre-activations, one example a row. */
function gradientFactors(network: FiniteNetwork, stages: Stage[], x: Examples): { input: Block; delta: Block }[] {
  const traces = createTraces(stages, inputsFor('empiricalNtk', network, x));
  const { rows, columns: outputs } = forward(stages, traces);
  const deltas = createDeltas(stages, rows * outputs);
  for (let row = 0; row < rows * outputs; row++) deltas[deltas.length - 1].data[row * outputs + (row % outputs)] = 1;
  backward(stages, traces, deltas, outputs);
  return traces.map(({ input }, index) => ({
    input,
    delta: block(rows, outputs * deltas[index].columns, deltas[index].data),
  }));
}

function innerProducts(left: Block, right: Block, into: Block): Float64Array {
  return (left === right ? multiplyByTranspose(left, { into }) : multiply(left, right, { into, transposeB: true }))
    .data;
}

/** The inner products of the parameter gradients between the examples in `x` and `z`, averaged over the outputs. */
export function empiricalNtk(network: FiniteNetwork, x: ArrayInput, z?: ArrayInput): KernelMatrix {
  const stages = stagesOf('empiricalNtk', network);
  const rowInputs = toExamples('empiricalNtk: x', x);
  const columnInputs = z === undefined ? undefined : toExamples('empiricalNtk: z', z);
  const [height, width] = [rowInputs.shape[0], (columnInputs ?? rowInputs).shape[0]];
  const outputs = stages[stages.length - 1].bias.length;
  const units = sum(Float64Array.from(stages, ({ bias }) => bias.length));
  requireMemory(
    `empiricalNtk: the ${height} × ${width} kernel`,
    3 * height * width + (height + width) * outputs * units,
    'Use fewer inputs.',
  );

  const left = gradientFactors(network, stages, rowInputs);
  const right = columnInputs ? gradientFactors(network, stages, columnInputs) : left;
  const [kernel, ...work] = [0, 0, 0].map(() => block(height, width));
  stages.forEach(({ weightScale, biasScale }, index) => {
    const inputs = innerProducts(left[index].input, right[index].input, work[0]);
    const deltas = innerProducts(left[index].delta, right[index].delta, work[1]);
    const [scale, shift] = [weightScale ** 2 / outputs, biasScale ** 2 / outputs];
    for (let i = 0; i < inputs.length; i++) kernel.data[i] += (scale * inputs[i] + shift) * deltas[i];
  });
  const result = new KernelMatrix(kernel.data, `Empirical NTK, ${nameOf(network)}`, rowInputs, columnInputs);
  requireFinite('empiricalNtk: the network overflows; its kernel', result);
  return result;
}
