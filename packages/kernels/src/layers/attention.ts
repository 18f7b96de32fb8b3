import { type Block, copyBlock, dot, is, readOptions, rowOf, softmax } from '@bochner/numerics';
import type { Pass } from '../network/pass.js';
import { defineLayer, requireSpace, type Step, UNKNOWN_AXES } from './layer.js';
import { mixPositions } from './mixing.js';

/** The options of `selfAttention`. */
export interface AttentionOptions {
  /** What turns each row of scores into weights. Default 'softmax'. */
  mechanism?: 'softmax' | 'identity' | 'relu';
  /** Whether scores are divided by the width ('linear', the default) or by its root ('sqrt', with 'identity' only). */
  scaling?: 'linear' | 'sqrt';
  /** The four default to 1. */
  queryStd?: number;
  keyStd?: number;
  valueStd?: number;
  outputStd?: number;
  /** Default: no bias. */
  biasStd?: number;
  /** The channels of a finite model. Default: set by `initialize`. */
  width?: number;
}

export type AttentionLayer = Required<Omit<AttentionOptions, 'width' | 'biasStd'>> &
  AttentionOptions & { type: 'selfAttention' };

/** Self-attention over all positions, in the limit of Hron, Bahri, Sohl-Dickstein and Novak (2020). */
export function selfAttention(options: AttentionOptions = {}): AttentionLayer {
  const deviation = is.nonNegative.or(1);
  const settings = readOptions('selfAttention', options, {
    mechanism: is.oneOf(['softmax', 'identity', 'relu']).or('softmax'),
    scaling: is.oneOf(['linear', 'sqrt']).or('linear'),
    queryStd: deviation,
    keyStd: deviation,
    valueStd: deviation,
    outputStd: deviation,
    biasStd: is.nonNegative,
    width: is.integer(1),
  });
  if (settings.scaling === 'sqrt' && settings.mechanism !== 'identity') {
    throw new RangeError(
      `selfAttention: the scaling 'sqrt' has a known limit only for the mechanism 'identity', got '${settings.mechanism}'.`,
    );
  }
  return { type: 'selfAttention', ...settings };
}

interface AttentionStep extends Step {
  slot: number;
  layer: AttentionLayer;
}

const MECHANISMS: Record<AttentionLayer['mechanism'], (scores: Float64Array) => Float64Array> = {
  softmax,
  relu: (scores) => scores.map((score) => Math.max(0, score)),
  identity: (scores) => scores,
};

function weightsOf({ mechanism, queryStd, keyStd }: AttentionLayer, covariance: Block): Block {
  const weights = copyBlock(covariance);
  for (let at = 0; at < weights.data.length; at++) weights.data[at] *= queryStd * keyStd;
  for (let row = 0; row < weights.rows; row++)
    weights.data.set(MECHANISMS[mechanism](rowOf(weights, row)), row * weights.stride);
  return weights;
}

function innerProduct(a: Block, b: Block): number {
  let total = 0;
  for (let row = 0; row < a.rows; row++) total += dot(rowOf(a, row), rowOf(b, row));
  return total;
}

function attend({ slot, layer }: AttentionStep, pass: Pass): void {
  const { strip } = pass;
  strip.requireNtk();
  const [nngp, ntk] = strip.blocks;
  const scale = (layer.valueStd * layer.outputStd) ** 2;
  const bias = (layer.biasStd ?? 0) ** 2;
  if (layer.scaling === 'linear') {
    mixPositions(
      pass,
      pass.matrices(slot, () => weightsOf(layer, nngp)),
    );
    return strip.applyAffine(scale, bias, 2 * scale, bias);
  }
  const [own, cross] = [nngp, ntk].map(
    (other) => scale * (layer.queryStd * layer.keyStd) ** 2 * innerProduct(nngp, other),
  );
  strip.applyAffine(own, bias, 2 * cross + 4 * own, bias);
}

defineLayer(selfAttention, {
  output: ({ width }, input) => ({
    space: requireSpace(input) ?? [UNKNOWN_AXES],
    channels: width,
    isGaussian: true,
    isFresh: true,
  }),
  needsFull: true,
  steps: (layer, { newSlot }): AttentionStep[] => [{ op: 'attend', slot: newSlot(), layer }],
  runners: { attend },
});
