import { type DenseLayer, Network } from '@bochner/kernels';
import {
  type ArrayInput,
  describe,
  is,
  NDArray,
  ndarray,
  random,
  readOptions,
  requireFinite,
  sizeOf,
} from '@bochner/numerics';
import { FiniteNetwork, type LayerParameters } from './finite-network.js';

export interface InitializeOptions {
  /** The shape of one example, such as [784]. */
  inputShape: readonly number[];
  /** The width of every layer whose description has none. Default 512. */
  width?: number;
  seed?: number;
  /** Your own parameters in place of standard normal ones: for each dense layer, `weights` of shape [inputs, width]. */
  parameters?: readonly { weights: ArrayInput; bias: ArrayInput }[];
}

function givenParameters(
  given: NonNullable<InitializeOptions['parameters']>[number],
  index: number,
  inputs: number,
  width?: number,
): LayerParameters {
  const name = `initialize: parameters[${index}]`;
  const [weights, bias] = [ndarray(given?.weights), ndarray(given?.bias)];
  requireFinite(`${name}.weights`, weights);
  requireFinite(`${name}.bias`, bias);
  const units = width ?? bias.data.length;
  if (weights.shape.join() !== `${inputs},${units}` || bias.data.length !== units) {
    throw new RangeError(
      `${name} must have weights of shape [${inputs}, ${units}] and ${units} biases, got [${weights.shape.join(', ')}] and ${bias.data.length}.`,
    );
  }
  return { weights, bias: bias.data };
}

/** A finite network of the same description as `net`, with standard normal parameters. */
export function initialize(net: Network, options: InitializeOptions): FiniteNetwork {
  if (!(net instanceof Network))
    throw new TypeError(`initialize: expected a network such as mlp(), got ${describe(net)}.`);
  const { inputShape, width, seed, parameters } = readOptions('initialize', options, {
    inputShape: is.listOf(is.integer(1)).needed(),
    width: is.integer(1).or(512),
    seed: is.seed,
    parameters: is.satisfying<InitializeOptions['parameters']>('a list of { weights, bias }', Array.isArray),
  });
  const denseLayers = net.description.layers.filter((layer): layer is DenseLayer => layer.type === 'dense');
  if (parameters && parameters.length !== denseLayers.length) {
    throw new RangeError(
      `initialize: expected parameters for ${denseLayers.length} dense layers, got ${parameters.length}.`,
    );
  }
  let inputs = sizeOf(inputShape);
  const layers = denseLayers.map((layer, index) => {
    const source = random(seed, index);
    const units = layer.width ?? width;
    const made = parameters
      ? givenParameters(parameters[index], index, inputs, layer.width)
      : { weights: new NDArray(source.normals(inputs * units), [inputs, units]), bias: source.normals(units) };
    inputs = made.bias.length;
    return made;
  });
  return new FiniteNetwork(net.description, [...inputShape], layers);
}
