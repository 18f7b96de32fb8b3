import { readOptions } from '@bochner/numerics';
import type { Pass } from '../network/pass.js';
import { defineLayer, positionsOf, requireSpace } from './layer.js';
import { isExtents, isPadding, requireStrides, windowedSpace, type Windowing, windowSteps } from './windows.js';

export type AvgPoolLayer = Windowing & { type: 'avgPool' };

/** The mean over a window, padding included. The defaults are a window of [2, 2], strides as large, and 'valid'. */
export function avgPool(options: Partial<Windowing> = {}): AvgPoolLayer {
  const {
    window,
    strides = window,
    padding,
  } = readOptions('avgPool', options, {
    window: isExtents.or([2, 2]),
    strides: isExtents,
    padding: isPadding.or('valid'),
  });
  return { type: 'avgPool', window: [...window], strides: [...requireStrides('avgPool', window, strides)], padding };
}

defineLayer(avgPool, {
  output: (layer, input) => ({ ...input, space: windowedSpace(layer, input) }),
  needsFull: true,
  steps: (layer, { input, output }) =>
    windowSteps(layer, input.space!, output.space!, [
      [true, false],
      [false, true],
    ]),
});

/** Replaces each kernel by the mean of all the entries that are kept. */
function average(_: unknown, { strip }: Pass): void {
  for (const { data, rows, columns, stride } of strip.blocks) {
    let total = 0;
    for (let start = 0; start < rows * stride; start += stride) {
      let own = 0;
      for (let at = start; at < start + columns; at++) own += data[at];
      total += own;
    }
    data[0] = total / (rows * columns);
  }
  strip.reshape(1, 1, true);
}

export interface GlobalAvgPoolLayer {
  type: 'globalAvgPool';
}

/** The mean over all positions. */
export function globalAvgPool(): GlobalAvgPoolLayer {
  return { type: 'globalAvgPool' };
}

defineLayer(globalAvgPool, {
  output(_, input) {
    requireSpace(input);
    return { ...input, space: [] };
  },
  needsFull: true,
  steps: () => [{ op: 'average' }],
  runners: { average },
});

export interface FlattenLayer {
  type: 'flatten';
}

/** Makes one vector of all positions and channels. Its kernel is much cheaper than a pooled one. */
export function flatten(): FlattenLayer {
  return { type: 'flatten' };
}

defineLayer(flatten, {
  // Positions differ in variance, so the vector is a mixture.
  output: (_, input) =>
    input.space?.length === 0
      ? input
      : { ...input, space: [], channels: input.channels && input.channels * positionsOf(input), isGaussian: false },
  needsFull: false,
  steps: (_, { input }) => (input.space!.length === 0 ? [] : [{ op: 'average' }]),
});
