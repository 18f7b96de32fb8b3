// A network's description as operations on tensors of shape [examples, positions…, channels].
import {
  activationOf,
  applyActivation,
  type AttentionLayer,
  edgesOf,
  type Layer,
  outputSize,
  type Weights,
  type Windowing,
} from '@bochner/kernels';
import { NDArray, random, sizeOf, tabulate } from '@bochner/numerics';
import * as tf from '@tensorflow/tfjs';
import type { FiniteNetwork, LayerParameters } from '../finite/finite-network.js';
import { drawWeights, nameOfWidths, readoutFeatures, scalesOf } from '../finite/weights.js';
import { batchSizeFor, requireRoom } from './limits.js';
import { type Apply, TensorNetwork, toTensor } from './tensor-network.js';
import { tapsOf } from './windows.js';

/** What is made so far, and the options of `initialize`. */
interface Site {
  parameters: LayerParameters[];
  widths: number[];
  dropouts: number;
  /** The numbers in all parameters, and in all layers' values for one example. */
  counts: { parameters: number; values: number };
  width: number;
  seed: number;
}

/** An operation, and the shape of one example after it. */
type Built = [Apply, readonly number[]];

function reserve({ counts }: Site, { parameters = 0, values = 0 }): void {
  requireRoom('initialize', 'parameters', (counts.parameters += parameters));
  requireRoom('initialize', 'values for one example', (counts.values += values));
}

function project(h: tf.Tensor, weights: tf.Tensor, scale: number): tf.Tensor {
  const product = tf.matMul(tf.reshape(h, [-1, weights.shape[0]]), weights);
  return tf.reshape(tf.mul(product, scale), [...h.shape.slice(0, -1), weights.shape[1]!]);
}

function affine(layer: Weights, shape: readonly number[], site: Site): Built {
  const [fanIn, width, index] = [shape.at(-1)!, layer.width ?? site.width, site.parameters.length];
  reserve(site, { parameters: (fanIn + 1) * width, values: sizeOf(shape) + sizeOf(shape.with(-1, width)) });
  site.parameters.push(drawWeights(layer, fanIn, width, random(site.seed, index)));
  site.widths.push(width);
  const { weightScale, biasScale } = scalesOf(layer, fanIn);
  return [
    (h, { parameters }) =>
      tf.add(project(h, parameters[index].weights, weightScale), tf.mul(parameters[index].bias, biasScale)),
    shape.with(-1, width),
  ];
}

function attention(layer: AttentionLayer, shape: readonly number[], site: Site): Built {
  const [fanIn, width, index] = [shape.at(-1)!, layer.width ?? site.width, site.parameters.length];
  // With the scaling 'sqrt' the scores stay random, and only a sum over many heads is normal.
  const heads = layer.scaling === 'sqrt' ? Math.round(Math.sqrt(width)) : 1;
  const depth = Math.ceil(width / heads);
  const positions = sizeOf(shape) / fanIn;
  reserve(site, { parameters: (3 * fanIn + width) * width, values: positions * (heads * positions + 5 * width) });
  const source = random(site.seed, index);
  const normal = (...sizes: number[]): NDArray => new NDArray(source.normals(sizeOf(sizes)), sizes);
  const [query, value] = [normal(fanIn, heads * depth), normal(fanIn, heads * depth)];
  // With the scaling 'linear' the scores would vanish, unless queries and keys start equal.
  const key = layer.scaling === 'sqrt' ? normal(fanIn, heads * depth) : new NDArray(query.data.slice(), query.shape);
  site.parameters.push({ query, key, value, output: normal(heads * depth, width), bias: normal(width) });
  site.widths.push(width);
  const mechanism = { softmax: tf.softmax, relu: tf.relu, identity: tf.clone }[layer.mechanism] as (
    scores: tf.Tensor,
  ) => tf.Tensor;
  const apply: Apply = (h, { parameters: { [index]: own } }) => {
    const byHead = (weights: tf.Tensor, std: number): tf.Tensor =>
      tf.transpose(
        tf.reshape(project(h, weights, std / Math.sqrt(fanIn)), [-1, positions, heads, depth]),
        [0, 2, 1, 3],
      );
    const scores = tf.matMul(byHead(own.query, layer.queryStd), byHead(own.key, layer.keyStd), false, true);
    const weights = mechanism(tf.div(scores, layer.scaling === 'sqrt' ? Math.sqrt(depth) : depth));
    const mixed = tf.transpose(tf.matMul(weights, byHead(own.value, layer.valueStd)), [0, 2, 1, 3]);
    const joined = tf.reshape(mixed, [...h.shape.slice(0, -1), heads * depth]);
    return tf.add(
      project(joined, own.output, layer.outputStd / Math.sqrt(heads * depth)),
      tf.mul(own.bias, layer.biasStd ?? 0),
    );
  };
  return [apply, shape.with(-1, width)];
}

/** It runs our own formula, so that every activation, a user's too, means the same as in the kernels. */
function activate(layer: Layer & { type: 'activation' }): Apply {
  const activation = activationOf(layer.activation);
  return (h) =>
    tf.customGrad(() => {
      const data = new Float64Array(h.dataSync());
      const slopes = new Float64Array(data.length);
      applyActivation(activation, data, slopes);
      return {
        value: toTensor({ data, shape: h.shape }),
        gradFunc: (above: tf.Tensor) => tf.mul(above, toTensor({ data: slopes, shape: h.shape })),
      };
    })(h);
}

function dropout(keep: number, stream: number): Apply {
  return (h, { noiseSeed }) => {
    if (noiseSeed === undefined) return h;
    const source = random(noiseSeed, stream);
    return tf.mul(
      h,
      toTensor({ data: tabulate(h.size, () => Number(source.uniform() < keep) / keep), shape: h.shape }),
    );
  };
}

function normalize(h: tf.Tensor, epsilon: number): tf.Tensor {
  const centred = tf.sub(h, tf.mean(h, -1, true));
  return tf.div(centred, tf.sqrt(tf.add(tf.mean(tf.square(centred), -1, true), epsilon)));
}

function spaceAfter(how: Windowing, shape: readonly number[]): number[] {
  return how.window.map((_, axis) => outputSize(how, shape[axis], axis));
}

function buildLayer(layer: Layer, shape: readonly number[], site: Site): Built {
  const channels = shape.at(-1)!;
  switch (layer.type) {
    case 'dense':
      return affine(layer, shape, site);
    case 'conv': {
      const [apply, after] = affine(layer, [...spaceAfter(layer, shape), sizeOf(layer.window) * channels], site);
      return [(h, context) => apply(tf.concat(tapsOf(h, layer), -1), context), after];
    }
    case 'selfAttention':
      return attention(layer, shape, site);
    case 'activation':
      return [activate(layer), shape];
    case 'layerNorm':
      return [(h) => normalize(h, layer.epsilon), shape];
    case 'dropout':
      return [dropout(layer.keep, site.dropouts++), shape];
    case 'avgPool':
      return [(h) => tf.div(tf.addN(tapsOf(h, layer)), sizeOf(layer.window)), [...spaceAfter(layer, shape), channels]];
    case 'globalAvgPool':
      return [(h) => tf.mean(tf.reshape(h, [h.shape[0], -1, channels]), 1), [channels]];
    case 'flatten':
      return [(h) => tf.reshape(h, [h.shape[0], -1]), [sizeOf(shape)]];
    case 'aggregate':
      return [(h, { examples }) => tf.matMul(toTensor(edgesOf(examples)), h, true), shape];
    case 'sum': {
      const branches = layer.branches.map((branch) => buildLayers(branch, shape, site));
      const widths = new Set(branches.map(([, after]) => after.at(-1)));
      if (widths.size > 1)
        throw new RangeError(
          `initialize: a sum adds branches of the widths ${[...widths].join(' and ')}. Give the layers at their ends one width.`,
        );
      return [
        (h, context) => branches.map(([apply]) => apply(h, context)).reduce((a, b) => tf.add(a, b)),
        branches[0][1],
      ];
    }
  }
}

function buildLayers(layers: readonly Layer[], input: readonly number[], site: Site): Built {
  let shape = input;
  const steps = layers.map((layer) => {
    const [apply, after] = buildLayer(layer, shape, site);
    shape = after;
    return apply;
  });
  return [(x, context) => steps.reduce((h, apply) => apply(h, context), x), shape];
}

export function buildNetwork(
  layers: readonly Layer[],
  { inputShape, width, seed }: { inputShape: readonly number[]; width: number; seed: number },
): FiniteNetwork {
  const site: Site = { parameters: [], widths: [], dropouts: 0, counts: { parameters: 0, values: 0 }, width, seed };
  const last = layers[layers.length - 1];
  const [hidden, shape] = buildLayers(layers.slice(0, -1), inputShape, site);
  const name = nameOfWidths(site.widths);
  const [head, [outputs]] = buildLayer(last, shape, site);
  return new TensorNetwork({ name, inputShape, outputs }, site.parameters, {
    apply: (x, context) => head(hidden(x, context), context),
    batchSize: batchSizeFor(site.counts.values),
    readout: last.type === 'dense' ? { hidden, features: (values) => readoutFeatures(values, last) } : undefined,
    recipe: { layers, width },
  });
}
