// Follows a signal through the layers, and refuses a network that makes no sense.
import { allLayers, type Layer, LAYER_TYPES, type SumLayer } from '../layers/index.js';
import { Misplaced, type Signal } from '../layers/layer.js';

function afterSum({ branches }: SumLayer, input: Signal, where: string): Signal {
  const outputs = branches.map((branch, index) =>
    signalsThrough(branch, { ...input, isFresh: false }, `${where}, branch ${index + 1}, `).at(-1)!,
  );
  if (outputs.filter(({ isFresh }) => !isFresh).length > 1) {
    throw new Misplaced('adds branches that are not independent. End all but one of them with dense() or conv().');
  }
  const known = <T>(values: (T | undefined)[]): T[] =>
    values.filter((value): value is T => value !== undefined && !/NaN|-1/.test(String(value)));
  const [spaces, widths] = [known(outputs.map(({ space }) => space)), known(outputs.map(({ channels }) => channels))];
  if (new Set(spaces.map(String)).size > 1)
    throw new Misplaced(
      `adds branches of the shapes [${spaces.join('] and [')}]. Give them the same strides, padding and pooling.`,
    );
  if (new Set(widths).size > 1)
    throw new Misplaced(`adds branches of the widths ${widths.join(' and ')}. Make them equal.`);
  return {
    space: spaces[0] ?? outputs.find(({ space }) => space)?.space,
    channels: widths[0],
    isGaussian: outputs.every(({ isGaussian }) => isGaussian),
    isFresh:
      outputs.every(({ isFresh }) => isFresh) || (input.isFresh && outputs.every(({ isGaussian }) => isGaussian)),
  };
}

/** The input, and what comes out of each layer. */
export function signalsThrough(layers: readonly Layer[], input: Signal, within = ''): Signal[] {
  const signals = [input];
  layers.forEach((layer, index) => {
    const where = `${within}layer ${index + 1}`;
    try {
      signals.push(
        layer.type === 'sum'
          ? afterSum(layer, signals[index], where)
          : LAYER_TYPES[layer.type].output(layer as never, signals[index]),
      );
    } catch (cause) {
      if (!(cause instanceof Misplaced)) throw cause;
      throw new RangeError(
        `In the network, ${where} (${layer.type === 'activation' ? layer.name : layer.type}) ${cause.message}`,
        { cause },
      );
    }
  });
  return signals;
}

/** The signal of examples of this shape, or of any shape. */
export function inputSignal(shape?: readonly number[]): Signal {
  return { space: shape?.slice(0, -1), channels: shape?.at(-1) ?? NaN, isGaussian: false, isFresh: false };
}

export function checkNetwork(layers: readonly Layer[], shape?: readonly number[]): void {
  const { space } = signalsThrough(layers, inputSignal(shape)).at(-1)!;
  if (!allLayers(layers).some((layer) => 'weightStd' in layer || layer.type === 'selfAttention'))
    throw new RangeError('The network has no weights. Add dense() or conv().');
  if (!space?.length) return;
  const last = layers[layers.length - 1];
  throw new RangeError(
    `In the network, the output of layer ${layers.length} (${last.type === 'activation' ? last.name : last.type}) still has positions. Put flatten() or globalAvgPool() before the last dense layer.`,
  );
}
