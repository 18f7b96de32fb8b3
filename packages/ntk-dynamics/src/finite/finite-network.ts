import { activationOf, type NetworkDescription } from '@bochner/kernels';
import {
  type ArrayInput,
  type Block,
  blockOf,
  describe,
  type Examples,
  NDArray,
  requireFinite,
  type Result,
  sizeOf,
  toExamples,
} from '@bochner/numerics';
import { createTraces, forward, type Stage } from './stages.js';

/** One dense layer's parameters: `weights` has the shape [inputs, width]. */
export interface LayerParameters {
  weights: NDArray;
  bias: Float64Array;
}

/** A network of finite width with its parameters. Training gives a new one. */
export class FiniteNetwork implements Result<'finiteNetwork'> {
  readonly kind = 'finiteNetwork';
  readonly version = 1;
  readonly warnings: readonly string[] = [];
  readonly description: NetworkDescription;
  readonly inputShape: readonly number[];
  readonly parameters: readonly LayerParameters[];

  constructor(description: NetworkDescription, inputShape: readonly number[], parameters: readonly LayerParameters[]) {
    this.description = description;
    this.inputShape = inputShape;
    this.parameters = parameters;
  }

  /** The outputs (logits, for a classifier), one example a row. */
  predict(x: ArrayInput): NDArray {
    const stages = stagesOf('predict', this);
    const { data, rows, columns } = forward(
      stages,
      createTraces(stages, inputsFor('predict', this, toExamples('predict: x', x))),
    );
    const outputs = new NDArray(data, [rows, columns]);
    requireFinite('predict: the network overflows; its output', outputs);
    return outputs;
  }
}

/** The network's layers, which share its parameters. */
export function stagesOf(caller: string, network: FiniteNetwork): Stage[] {
  if (!(network instanceof FiniteNetwork)) {
    throw new TypeError(
      `${caller}: expected a finite network, got ${describe(network)}. Make one with initialize(net, { inputShape, width }).`,
    );
  }
  const stages: Stage[] = [];
  for (const layer of network.description.layers) {
    if (layer.type === 'activation') {
      stages[stages.length - 1].activation = activationOf(layer.activation);
      continue;
    }
    if (layer.type !== 'dense')
      throw new RangeError(
        `${caller}: a finite network can have only dense layers and activations, got ${layer.type}.`,
      );
    const { weights, bias } = network.parameters[stages.length];
    stages.push({
      weights: blockOf(weights),
      bias,
      weightScale: layer.weightStd / Math.sqrt(weights.shape[0]),
      biasScale: layer.biasStd ?? 0,
    });
  }
  return stages;
}

export function inputsFor(caller: string, { inputShape }: FiniteNetwork, x: Examples): Block {
  const shape = x.shape.slice(1);
  if (sizeOf(shape) === sizeOf(inputShape)) return blockOf(x);
  throw new RangeError(
    `${caller}: the network takes examples of shape [${inputShape.join(', ')}], got [${shape.join(', ')}]. Give one example a row.`,
  );
}

/** What a legend calls the network. */
export function nameOf({ parameters }: FiniteNetwork): string {
  const widths = new Set(parameters.slice(0, -1).map(({ bias }) => bias.length));
  return widths.size === 0 ? 'linear' : `width ${[...widths].join(', ')}`;
}
