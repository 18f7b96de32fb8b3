import { readOptions } from '@bochner/numerics';
import { affineStep, afterWeights, WEIGHT_RULES, type WeightOptions, type Weights } from './dense.js';
import { defineLayer } from './layer.js';
import {
  isExtents,
  isPadding,
  requireStrides,
  WINDOW_RUNNERS,
  windowedSpace,
  type Windowing,
  windowSteps,
} from './windows.js';

/** The options of `conv`. */
export interface ConvOptions extends WeightOptions {
  /** [length] for sequences, or [height, width] for images. Default [3, 3]. */
  filter?: readonly number[];
  /** Default 1 along each axis. */
  strides?: readonly number[];
  /** Default 'same'. */
  padding?: Windowing['padding'];
}

export type ConvLayer = Weights & Windowing & { type: 'conv' };

/** A convolution over examples whose channels come last. Its variance is averaged over the whole filter, padding included. */
export function conv(options: ConvOptions = {}): ConvLayer {
  const {
    filter,
    strides = filter.map(() => 1),
    ...rest
  } = readOptions('conv', options, {
    ...WEIGHT_RULES,
    filter: isExtents.or([3, 3]),
    strides: isExtents,
    padding: isPadding.or('same'),
  });
  return { type: 'conv', ...rest, window: [...filter], strides: [...requireStrides('conv', filter, strides)] };
}

defineLayer(conv, {
  output: (layer, input) => ({ ...afterWeights(layer, input), space: windowedSpace(layer, input) }),
  steps: (layer, { input, output, isFull }) => [
    ...windowSteps(layer, input.space!, output.space!, [[isFull, true]]),
    affineStep(
      layer,
      layer.window.reduce((total, size) => total * size, input.channels!),
    ),
  ],
  runners: WINDOW_RUNNERS,
});
