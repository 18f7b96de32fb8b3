import type { Layer } from '@bochner/kernels';
import {
  allocate,
  block,
  type Block,
  checkpoint,
  type Examples,
  type NDArray,
  type Random,
  requireMemory,
  rowOf,
  sizeOf,
  withProgress,
} from '@bochner/numerics';
import * as tf from '@tensorflow/tfjs';
import {
  cloneOf,
  FiniteNetwork,
  type GradientFactors,
  type LayerParameters,
  mapArrays,
  type Pass,
  type PassOptions,
  type Signature,
  vectorsOf,
} from '../finite/finite-network.js';
import { requireFloat32 } from './limits.js';

export interface Context {
  /** The inputs as they were given, which for graphs includes the edges. */
  examples: Examples;
  parameters: Record<string, tf.Tensor>[];
  /** Set when dropout is on. */
  noiseSeed?: number;
}

export type Apply = (x: tf.Tensor, context: Context) => tf.Tensor;

export interface TensorModel {
  apply: Apply;
  batchSize: number;
  /** For a model that ends in a dense layer: its input, and how that becomes the features of the NNGP. */
  readout?: { hidden: Apply; features(hidden: Block): Block };
  recipe?: { layers: readonly Layer[]; width: number };
}

export function toTensor({ data, shape }: Pick<NDArray, 'data' | 'shape'>): tf.Tensor {
  return tf.tensor(new Float32Array(data), [...shape]);
}

/** Unlike `tf.grads`, it gives zeros for a parameter that the outputs do not depend on. */
function gradientsOf(
  at: (...parameters: tf.Tensor[]) => tf.Tensor,
  parameters: tf.Tensor[],
  slopes: tf.Tensor,
): tf.Tensor[] {
  const { grads } = tf.engine().gradients(() => at(...parameters), parameters, slopes, true);
  return parameters.map((parameter, index) => grads[index] ?? tf.zerosLike(parameter));
}

const seedFrom = (noise?: Random): number | undefined => noise && Math.floor(2 ** 40 * noise.uniform());

/** A model that TensorFlow.js evaluates, in float32. Tensors live only within a call, so there is nothing to dispose of. */
export class TensorNetwork extends FiniteNetwork {
  readonly #model: TensorModel;
  /** Present if `initialize` built it, which lets it be saved. */
  readonly recipe?: TensorModel['recipe'];

  constructor(signature: Signature, parameters: readonly LayerParameters[], model: TensorModel) {
    super(signature, parameters);
    [this.#model, this.recipe] = [model, model.recipe];
  }

  /** Calls `visit` on each batch of the first `count` examples, with the model as a function of its parameters. */
  #inBatches(
    apply: Apply,
    x: Examples,
    {
      count = x.shape[0],
      size = this.#model.batchSize,
      noiseSeed,
    }: { count?: number; size?: number; noiseSeed?: number },
    visit: (at: (...parameters: tf.Tensor[]) => tf.Tensor, parameters: tf.Tensor[], first: number) => void,
  ): void {
    requireFloat32(x);
    // An interrupt within an operation leaves these raised. The engine then records nothing, and all gradients are zero.
    Object.assign(tf.engine().state, { kernelDepth: 0, gradientDepth: 0 });
    tf.tidy(() => {
      const parameters = this.parameters.flatMap((layer) => Object.values(layer).map(toTensor));
      for (let first = 0; first < count; first += size) {
        checkpoint();
        const examples = x.pick(Array.from({ length: Math.min(size, count - first) }, (_, index) => first + index));
        const at = (...flat: tf.Tensor[]): tf.Tensor => {
          const input = toTensor({ data: examples.data, shape: [examples.shape[0], ...this.inputShape] });
          const named = mapArrays(this.parameters, () => flat.shift()!);
          const output = apply(input, { examples, parameters: named, noiseSeed: noiseSeed && noiseSeed + first });
          return tf.reshape(output, [examples.shape[0], -1]);
        };
        tf.tidy(() => visit(at, parameters, first));
      }
    });
  }

  #evaluate(apply: Apply, x: Examples, noiseSeed?: number): Block {
    let rows: Block | undefined;
    this.#inBatches(apply, x, { noiseSeed }, (at, parameters, first) => {
      const output = at(...parameters);
      rows ??= block(x.shape[0], output.shape[1]!);
      rows.data.set(output.dataSync(), first * rows.columns);
    });
    return rows!;
  }

  pass(x: Examples, { trained, noise }: PassOptions = {}): Pass {
    let noiseSeed: number | undefined;
    return {
      moving: vectorsOf(this),
      forward: () => this.#evaluate(this.#model.apply, x, (noiseSeed = seedFrom(noise))).data,
      addGradient: (slopes, into, scale, keep) => {
        // `into` may be the parameters themselves, but every batch reads the tensors that were made before the first.
        this.#inBatches(this.#model.apply, x, { count: trained, noiseSeed }, (at, parameters, first) => {
          const data = slopes.subarray(first * this.outputs, (first + this.#model.batchSize) * this.outputs);
          const gradients = gradientsOf(
            at,
            parameters,
            toTensor({ data, shape: [data.length / this.outputs, this.outputs] }),
          );
          gradients.forEach((gradient, index) => {
            const [target, values, kept] = [into[index], gradient.dataSync(), first === 0 ? keep : 1];
            for (let i = 0; i < target.length; i++) target[i] = kept * target[i] + scale * values[i];
          });
        });
      },
      snapshot: () => cloneOf(this),
    };
  }

  gradients(x: Examples, noise?: Random): GradientFactors[] {
    const { outputs } = this;
    const rows = x.shape[0] * outputs;
    const count = vectorsOf(this).reduce((total, { length }) => total + length, 0);
    requireMemory(
      `The Jacobian of ${rows} outputs in ${count} parameters`,
      rows * count,
      'Use fewer inputs, or a smaller model.',
    );
    const factors = this.parameters.flatMap((arrays, layer) =>
      Object.values(arrays).map(({ shape }) => ({
        layer,
        delta: block(rows, sizeOf(shape)),
        weightScale: 0,
        biasScale: 1,
      })),
    );
    withProgress('Jacobian', (report) =>
      this.#inBatches(this.#model.apply, x, { size: 1, noiseSeed: seedFrom(noise) }, (at, parameters, example) => {
        for (let output = 0; output < outputs; output++) {
          report((example * outputs + output) / rows);
          const unit = { data: allocate(outputs).fill(1, output, output + 1), shape: [1, outputs] };
          tf.tidy(() =>
            gradientsOf(at, parameters, toTensor(unit)).forEach((gradient, index) =>
              rowOf(factors[index].delta, example * outputs + output).set(gradient.dataSync()),
            ),
          );
        }
      }),
    );
    return factors;
  }

  override features(x: Examples, noise?: Random): Block {
    const { readout } = this.#model;
    return readout ? readout.features(this.#evaluate(readout.hidden, x, seedFrom(noise))) : super.features(x, noise);
  }

  withParameters(parameters: readonly LayerParameters[]): FiniteNetwork {
    return new TensorNetwork(this, parameters, this.#model);
  }
}
