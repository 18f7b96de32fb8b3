import type { Layer } from '@bochner/kernels';
import {
  allocateShared,
  block,
  type Block,
  blockOf,
  dot,
  type Examples,
  requireMemory,
  rowOf,
  sum,
  tabulate,
} from '@bochner/numerics';
import { multiplyRows } from './entrywise.js';
import {
  cloneOf,
  FiniteNetwork,
  type GradientFactors,
  type LayerParameters,
  type Pass,
  type PassOptions,
  sharedArray,
} from './finite-network.js';
import { inInputSpan } from './input-span.js';
import { backwardPass, createDeltas, createTraces, forwardPass, type Stage, type Trace } from './stages.js';
import { nameOfWidths, readoutFeatures, scalesOf } from './weights.js';

/** Before a linear last layer, the outputs' derivatives in a unit differ only by that unit's weights. This uses up `slopes`. */
function narrowDelta({ weights, weightScale, activation }: Stage, { output, slopes }: Trace): Block | undefined {
  if (activation || slopes.length === 0 || weights.columns === 1) return undefined;
  const norms = tabulate(
    weights.rows,
    (unit) => weightScale * Math.sqrt(dot(rowOf(weights, unit), rowOf(weights, unit))),
  );
  const narrow = block(output.rows, output.columns, slopes);
  multiplyRows(narrow, norms, Infinity);
  return narrow;
}

/** Dense layers and activations, in float64. */
export class DenseNetwork extends FiniteNetwork {
  readonly layers: readonly Layer[];

  constructor(layers: readonly Layer[], inputShape: readonly number[], parameters: readonly LayerParameters[]) {
    const widths = parameters.map(({ bias }) => bias.data.length);
    super({ name: nameOfWidths(widths.slice(0, -1)), inputShape, outputs: widths[widths.length - 1] }, parameters);
    this.layers = layers;
  }

  /** Its layers, which share its parameters. */
  stages(): Stage[] {
    const stages: Stage[] = [];
    for (const layer of this.layers) {
      if (layer.type === 'activation') stages[stages.length - 1].activation = layer.activation;
      if (layer.type !== 'dense') continue;
      const { weights, bias } = this.parameters[stages.length];
      stages.push({ weights: blockOf(weights), bias: bias.data, ...scalesOf(layer, weights.shape[0]) });
    }
    return stages;
  }

  pass(x: Examples, { trained = 0, isOnlyPass, isReused }: PassOptions = {}): Pass {
    const stages = this.stages();
    const span = isOnlyPass ? inInputSpan(stages[0], blockOf(x), trained) : undefined;
    if (span) stages[0] = span.stage;
    const traces = createTraces(stages, span?.inputs ?? blockOf(isReused ? sharedArray(x) : x), trained > 0);
    const deltas = createDeltas(stages, trained);
    const forward = forwardPass(stages, traces);
    const factors = allocateShared(2);
    let backward: { into: Float64Array[]; run(): void } | undefined;
    return {
      moving: stages.flatMap(({ weights, bias }) => [weights.data, bias]),
      forward: () => forward().data,
      addGradient(slopes, into, scale, keep) {
        deltas[deltas.length - 1].data.set(slopes);
        factors.set([scale, keep]);
        if (backward?.into !== into)
          backward = { into, run: backwardPass(stages, traces, deltas, { update: { into, factors } }) };
        backward.run();
      },
      replaceInputs: isReused && !span ? (others) => traces[0].input.data.set(others.data) : undefined,
      snapshot: () => {
        const copy = cloneOf(this);
        span?.addTo(blockOf(copy.parameters[0].weights));
        return copy;
      },
    };
  }

  gradients(x: Examples): GradientFactors[] {
    const [stages, { outputs }] = [this.stages(), this];
    const rows = x.shape[0] * outputs;
    const units = sum(Float64Array.from(stages, ({ bias }) => bias.length));
    requireMemory(`Differentiating ${outputs} outputs at ${x.shape[0]} inputs`, rows * units, 'Use fewer inputs.');
    const traces = createTraces(stages, blockOf(x), true);
    forwardPass(stages, traces)();
    const deltas = createDeltas(stages, rows);
    for (let row = 0; row < rows; row++) deltas[deltas.length - 1].data[row * outputs + (row % outputs)] = 1;
    backwardPass(stages, traces, deltas, { perExample: outputs })();
    return stages.map(({ weightScale, biasScale }, layer) => ({
      layer,
      input: traces[layer].input,
      delta: deltas[layer],
      narrowDelta: layer === stages.length - 2 ? () => narrowDelta(stages[layer + 1], traces[layer]) : undefined,
      weightScale,
      biasScale,
    }));
  }

  override features(x: Examples): Block {
    const last = this.layers[this.layers.length - 1];
    if (last.type !== 'dense') return super.features(x);
    const hidden = this.stages().slice(0, -1);
    return readoutFeatures(
      hidden.length > 0 ? forwardPass(hidden, createTraces(hidden, blockOf(x), false))() : blockOf(x),
      last,
    );
  }

  withParameters(parameters: readonly LayerParameters[]): DenseNetwork {
    return new DenseNetwork(this.layers, this.inputShape, parameters);
  }
}
