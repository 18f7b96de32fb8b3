import { KernelMatrix } from '@bochner/kernels';
import {
  type ArrayInput,
  type Examples,
  multiply,
  multiplyByTranspose,
  NDArray,
  random,
  type Random,
  requireFinite,
} from '@bochner/numerics';
import { type FiniteNetwork, type GradientFactors, inputsFor, requireFiniteNetwork } from './finite-network.js';
import { averagedFactors, gradientProducts, requireKernelMemory } from './gradient-products.js';

type Sets = [Examples, Examples?];

function setsOf(caller: string, network: FiniteNetwork, x: ArrayInput, z?: ArrayInput): Sets {
  const rows = inputsFor(`${caller}: x`, requireFiniteNetwork(caller, network), x);
  return z === undefined ? [rows] : [rows, inputsFor(`${caller}: z`, network, z)];
}

/** Dropout masks that differ between networks and between the two sets, but not between calls. */
function noiseOf({ parameters }: FiniteNetwork): Random {
  return random(Math.round(2 ** 40 * Math.sin(Object.values(parameters[0])[0].data[0])) || 0);
}

function factorsOf(network: FiniteNetwork, sets: Sets): GradientFactors[][] {
  const noise = noiseOf(network);
  return sets.map((set) => network.gradients(set!, noise));
}

function checked<Values extends NDArray>(caller: string, kernel: Values): Values {
  requireFinite(`${caller}: the network overflows; its kernel`, kernel);
  return kernel;
}

function averaged(name: string, { outputs }: FiniteNetwork, factors: GradientFactors[][], sets: Sets): KernelMatrix {
  const [left, right] = factors.map((set) => averagedFactors(set, outputs));
  return checked('empiricalNtk', new KernelMatrix(gradientProducts(left, right, 1, 'pairs'), name, ...sets));
}

/** The inner products of the parameter gradients between the examples in `x` and `z`, averaged over the outputs. */
export function empiricalNtk(network: FiniteNetwork, x: ArrayInput, z?: ArrayInput): KernelMatrix {
  const sets = setsOf('empiricalNtk', network, x, z);
  return averaged(`Empirical NTK, ${network.name}`, network, factorsOf(network, sets), sets);
}

/** The share of each layer with parameters in `empiricalNtk`, first layer first. */
export function empiricalNtkByLayer(network: FiniteNetwork, x: ArrayInput, z?: ArrayInput): KernelMatrix[] {
  const sets = setsOf('empiricalNtkByLayer', network, x, z);
  const factors = factorsOf(network, sets);
  return network.parameters.map((_, index) =>
    averaged(
      `Layer ${index + 1}`,
      network,
      factors.map((set) => set.filter(({ layer }) => layer === index)),
      sets,
    ),
  );
}

/** The empirical NTK between every two outputs, of shape [x, z, outputs, outputs]. */
export function fullEmpiricalNtk(network: FiniteNetwork, x: ArrayInput, z?: ArrayInput): NDArray {
  const sets = setsOf('fullEmpiricalNtk', network, x, z);
  const { outputs } = network;
  const shape = [sets[0].shape[0], (sets[1] ?? sets[0]).shape[0], outputs, outputs];
  requireKernelMemory(shape[0] * outputs, shape[1] * outputs);
  const [left, right] = factorsOf(network, sets);
  return checked('fullEmpiricalNtk', new NDArray(gradientProducts(left, right, outputs, 'pairs'), shape));
}

/**
 * The covariance of the outputs over fresh weights in the last dense layer, which tends to the NNGP with the width.
 * For a model with no such description it is f(x) f(z), averaged over the outputs.
 */
export function empiricalNngp(network: FiniteNetwork, x: ArrayInput, z?: ArrayInput): KernelMatrix {
  const sets = setsOf('empiricalNngp', network, x, z);
  const noise = noiseOf(network);
  const [left, right] = sets.map((set) => network.features(set!, noise));
  const { data } = right ? multiply(left, right, { transposeB: true }) : multiplyByTranspose(left);
  return checked('empiricalNngp', new KernelMatrix(data, `Empirical NNGP, ${network.name}`, ...sets));
}
