import { is, readOptions } from '@bochner/numerics';
import type { Pass } from '../network/pass.js';
import type { ActivationStep } from './activation.js';
import { defineLayer, Misplaced, type Signal, type Step } from './layer.js';

/** The options of `dense`, which `conv` and `mlp` have too. */
export interface WeightOptions {
  /** Units or channels. The kernels depend on it only in the standard parameterisation. Default: set by `initialize`. */
  width?: number;
  /** σ_w. Default 1. A deep ReLU network keeps its variance at √2. */
  weightStd?: number;
  /** σ_b. Default: no bias. */
  biasStd?: number;
  /** With 'ntk' (the default) the parameters are standard normal and scaled when used. With 'standard' they are drawn scaled. */
  parameterization?: 'ntk' | 'standard';
}

export type Weights = WeightOptions & Required<Pick<WeightOptions, 'weightStd' | 'parameterization'>>;

export const WEIGHT_RULES = {
  width: is.integer(1),
  weightStd: is.nonNegative.or(1),
  biasStd: is.nonNegative,
  parameterization: is.oneOf(['ntk', 'standard']).or('ntk'),
};

export type DenseLayer = Weights & { type: 'dense' };

/** z = σ_w W h / √n + σ_b b. On images or sequences it acts on the channels of each position. */
export function dense(options: WeightOptions = {}): DenseLayer {
  return { type: 'dense', ...readOptions('dense', options, WEIGHT_RULES) };
}

interface AffineStep extends Step {
  scale: number;
  shift: number;
  ntkScale: number;
  ntkShift: number;
}

export function afterWeights({ width, parameterization }: Weights, input: Signal): Signal {
  if (parameterization === 'standard' && input.channels === undefined) {
    throw new Misplaced(
      'is in the standard parameterisation, which depends on the width before it. Give the layer before a width.',
    );
  }
  return { space: input.space, channels: width, isGaussian: true, isFresh: true };
}

export function affineStep({ weightStd, biasStd, parameterization }: Weights, fanIn: number): AffineStep {
  const [scale, shift] = [weightStd ** 2, (biasStd ?? 0) ** 2];
  const [ntkScale, ntkShift] = parameterization === 'ntk' ? [scale, shift] : [fanIn, Number(biasStd !== undefined)];
  return { op: 'affine', scale, shift, ntkScale, ntkShift };
}

defineLayer(dense, {
  output: afterWeights,
  steps(layer, { input, previous }) {
    const step = affineStep(layer, input.channels!);
    const before = previous as ActivationStep | undefined;
    if (layer.parameterization !== 'ntk' || before?.op !== 'activation' || before.trainable) return [step];
    Object.assign(before, { scale: step.scale, shift: step.shift, trainable: 1 });
    return [];
  },
  runners: {
    affine: (step: AffineStep, pass: Pass) =>
      pass.strip.applyAffine(step.scale, step.shift, step.ntkScale, step.ntkShift),
  },
});
