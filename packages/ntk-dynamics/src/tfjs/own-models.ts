import {
  type ArrayInput,
  describe,
  is,
  ndarray,
  readOptions,
  requireFinite,
  sizeOf,
  toNDArray,
} from '@bochner/numerics';
import * as tf from '@tensorflow/tfjs';
import { type FiniteNetwork, type LayerParameters, mapArrays } from '../finite/finite-network.js';
import { batchSizeFor, requireRoom } from './limits.js';
import { type Apply, type Context, TensorNetwork, toTensor } from './tensor-network.js';

/** A batch of outputs from a batch of inputs. No example may affect another's outputs. */
export type TensorFunction = (x: tf.Tensor, parameters: tf.Tensor[]) => tf.Tensor;

/** What `fromTfjs` needs beside a function. */
export interface TensorFunctionOptions {
  /** The shape of one example. */
  inputShape: readonly number[];
  /** Tensors or arrays, which are copied. Each counts as a layer. */
  parameters: readonly ArrayInput[];
}

function networkOf(
  name: string,
  inputShape: readonly number[],
  parameters: LayerParameters[],
  apply: Apply,
): FiniteNetwork {
  if (parameters.length === 0) throw new RangeError('fromTfjs: the model has no trainable parameters.');
  const arrays = parameters.flatMap((layer) => Object.values(layer));
  arrays.forEach((array, index) => requireFinite(`fromTfjs: parameters[${index}]`, array));
  requireRoom(
    'fromTfjs',
    'parameters',
    arrays.reduce((total, { data }) => total + data.length, 0),
  );
  requireRoom('fromTfjs', 'values for one example', sizeOf(inputShape));
  const outputs = tf.tidy(() => {
    const output = apply(tf.zeros([2, ...inputShape]), { parameters: mapArrays(parameters, toTensor) } as Context);
    if (output?.shape?.[0] === 2) return output.size / 2;
    throw new TypeError(
      `fromTfjs: the model must give one tensor with a row for each example, got ${describe(output?.shape ?? output)} for 2 examples.`,
    );
  });
  return new TensorNetwork({ name, inputShape, outputs }, parameters, {
    apply,
    batchSize: batchSizeFor(sizeOf(inputShape)),
  });
}

export function fromFunction(model: TensorFunction, options: TensorFunctionOptions): FiniteNetwork {
  const { inputShape, parameters } = readOptions('fromTfjs', options, {
    inputShape: is.listOf(is.integer(1)).needed(),
    parameters: is.satisfying<readonly ArrayInput[]>('a list of tensors', Array.isArray).needed(),
  });
  return networkOf(
    'own model',
    [...inputShape],
    parameters.map((given, index) => ({ value: ndarray(toNDArray(`fromTfjs: parameters[${index}]`, given)) })),
    (x, context) =>
      model(
        x,
        context.parameters.map(({ value }) => value),
      ),
  );
}

export function fromLayersModel(model: tf.LayersModel): FiniteNetwork {
  if (!Array.isArray(model?.layers))
    throw new TypeError(`fromTfjs: expected a layers model or a function, got ${describe(model)}.`);
  const inputShape = model.inputs[0]?.shape.slice(1);
  if (model.inputs.length !== 1 || inputShape.includes(null))
    throw new RangeError('fromTfjs: the model must have one input, of a fixed shape.');
  const trainable = new Set(model.trainableWeights);
  const variables = model.layers
    .map((layer) =>
      Object.fromEntries(
        layer.weights.filter((weight) => trainable.delete(weight)).map((weight) => [weight.name, weight]),
      ),
    )
    .filter((layer) => Object.keys(layer).length > 0);
  let cleanup: unknown;
  function unshadow(): void {
    mapArrays(variables, (weight) => Reflect.deleteProperty(weight, 'read'));
  }
  return networkOf(
    model.name,
    inputShape as number[],
    mapArrays(variables, (weight) => ndarray(weight.read())),
    (x, { parameters }) => {
      // Layers get their weights by `read`. Shadowing it for one call leaves the model's own values untouched.
      variables.forEach((layer, index) =>
        Object.entries(layer).forEach(([name, weight]) => (weight.read = () => parameters[index][name])),
      );
      // An interrupt skips `finally`.
      cleanup ??= setTimeout(() => (cleanup = unshadow()));
      try {
        return model.apply(x, { training: false }) as tf.Tensor;
      } finally {
        unshadow();
      }
    },
  );
}
