import { allLayers, checkNetwork, type DenseLayer, Kernel, type Layer, Network } from '@bochner/kernels';
import {
  type ArrayInput,
  describe,
  is,
  isShared,
  NDArray,
  random,
  readOptions,
  requireFinite,
  sizeOf,
  toNDArray,
} from '@bochner/numerics';
import { DenseNetwork } from './dense-network.js';
import { type FiniteNetwork, type LayerParameters, mapArrays, sharedArray } from './finite-network.js';
import { drawWeights } from './weights.js';

/** The options of `initialize`. */
export interface InitializeOptions {
  /** The shape of one example, such as [784]. */
  inputShape: readonly number[];
  /** The width of every hidden layer whose description has none. Default 512. A last layer without one has one output. */
  width?: number;
  seed?: number;
  /** For a dense network, your own parameters in place of random ones: for each layer, `weights` of shape [inputs, width]. */
  parameters?: readonly { weights: ArrayInput; bias: ArrayInput }[];
}

function givenParameters(
  given: NonNullable<InitializeOptions['parameters']>[number],
  index: number,
  inputs: number,
  width?: number,
): LayerParameters {
  const name = `initialize: parameters[${index}]`;
  const [weights, bias] = [toNDArray(`${name}.weights`, given?.weights), toNDArray(`${name}.bias`, given?.bias)];
  requireFinite(`${name}.weights`, weights);
  requireFinite(`${name}.bias`, bias);
  const units = width ?? bias.data.length;
  if (weights.shape.join() !== `${inputs},${units}` || bias.data.length !== units) {
    throw new RangeError(
      `${name} must have weights of shape [${inputs}, ${units}] and ${units} biases, got [${weights.shape.join(', ')}] and ${bias.data.length}.`,
    );
  }
  return { weights, bias: new NDArray(bias.data, [units]) };
}

type Builder = (layers: readonly Layer[], options: Required<Omit<InitializeOptions, 'parameters'>>) => FiniteNetwork;

let otherBuilder: Builder | undefined;

/** Lets `bochner/tfjs` build the networks that are not dense, with no other entry importing it. */
export function buildOthersWith(builder: Builder): void {
  otherBuilder = builder;
}

export function requireNetwork(caller: string, net: Network): Network {
  if (net instanceof Network) return net;
  const found = (net as unknown) instanceof Kernel ? 'a kernel. Give the network itself' : describe(net);
  throw new TypeError(`${caller}: expected a network such as mlp(), got ${found}.`);
}

function withOutputWidth(layers: readonly Layer[]): readonly Layer[] {
  const last = layers.findLastIndex(({ type }) => type === 'dense' || type === 'sum');
  const layer = layers[last];
  const isOutput = layer?.type === 'dense' && layers.slice(last + 1).every(({ type }) => type === 'activation');
  return isOutput ? layers.with(last, { ...layer, width: layer.width ?? 1 }) : layers;
}

/** Whether `initialize`'s width has a layer to act on. */
export function hasOpenWidth({ description }: Network): boolean {
  return allLayers(withOutputWidth(description.layers)).some(
    (layer) => ('weightStd' in layer || layer.type === 'selfAttention') && layer.width === undefined,
  );
}

/** A finite network of the same description as `net`, with random parameters. One that is not dense needs `loadTfjs`. */
export function initialize(net: Network, options: InitializeOptions): FiniteNetwork {
  const layers = withOutputWidth(requireNetwork('initialize', net).description.layers);
  const { inputShape, width, seed, parameters } = readOptions('initialize', options, {
    inputShape: is.listOf(is.integer(1)).needed(),
    width: is.integer(1).or(512),
    seed: is.seed,
    parameters: is.satisfying<InitializeOptions['parameters']>('a list of { weights, bias }', Array.isArray),
  });
  const other = layers.find(
    ({ type }, index) => type !== 'dense' && type !== 'activation' && (type !== 'flatten' || index > 0),
  );
  if (other) {
    if (parameters)
      throw new RangeError(`initialize: parameters is for dense networks, but this one has ${other.type}.`);
    checkNetwork(layers, inputShape);
    if (otherBuilder) return otherBuilder(layers, { inputShape: [...inputShape], width, seed });
    throw new RangeError(
      `initialize: a finite network with ${other.type} runs on TensorFlow.js. First call await loadTfjs(), from 'bochner/tfjs'.`,
    );
  }
  const denseLayers = layers.filter((layer): layer is DenseLayer => layer.type === 'dense');
  if (parameters && parameters.length !== denseLayers.length) {
    throw new RangeError(
      `initialize: expected parameters for ${denseLayers.length} dense layers, got ${parameters.length}.`,
    );
  }
  let inputs = sizeOf(inputShape);
  const made = denseLayers.map((layer, index) => {
    const own = parameters
      ? givenParameters(parameters[index], index, inputs, layer.width)
      : drawWeights(layer, inputs, layer.width ?? width, random(seed, index));
    inputs = own.bias.data.length;
    return own;
  });
  return new DenseNetwork(
    layers,
    [...inputShape],
    mapArrays(made, (array) => (!parameters && isShared(array.data) ? array : sharedArray(array))),
  );
}
