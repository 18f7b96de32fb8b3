// The only entry that loads TensorFlow.js. It computes in float32.
import * as tf from '@tensorflow/tfjs';
import type { FiniteNetwork } from '../finite/finite-network.js';
import { buildOthersWith } from '../finite/initialize.js';
import { chooseBackend } from './backend.js';
import { buildNetwork } from './layers.js';
import { fromFunction, fromLayersModel, type TensorFunction, type TensorFunctionOptions } from './own-models.js';

export type { TensorFunction, TensorFunctionOptions };

let loading: Promise<void> | undefined;

/** Starts the fastest back end, lets `initialize` build networks that are not dense, and gives TensorFlow.js itself. */
export async function loadTfjs(): Promise<typeof tf> {
  await (loading ??= chooseBackend());
  buildOthersWith(buildNetwork);
  return tf;
}

/** Your own model as a finite network, with a copy of its parameters. A layers model runs as in inference. */
export function fromTfjs(model: tf.LayersModel): Promise<FiniteNetwork>;
/** A function of a batch and of parameters as a finite network, with a copy of those parameters. */
export function fromTfjs(model: TensorFunction, options: TensorFunctionOptions): Promise<FiniteNetwork>;
export async function fromTfjs(
  model: tf.LayersModel | TensorFunction,
  options?: TensorFunctionOptions,
): Promise<FiniteNetwork> {
  await loadTfjs();
  return typeof model === 'function' ? fromFunction(model, options!) : fromLayersModel(model);
}
