// The NNGP and NTK of a dense network, block by block.
import {
  allocate,
  block,
  type Block,
  checkpoint,
  dot,
  multiply,
  multiplyByTranspose,
  rowOf,
  rowsOf,
  share,
  tabulate,
} from '@bochner/numerics';
import type { Activation } from '../activations/activation.js';
import { ACTIVATIONS } from '../activations/index.js';
import type { BlockFiller, Prepared } from '../engine/blocks.js';
import { type Affine, applyActivation, applyAffine, even, simd, SWEEP_FIELDS } from '../engine/strip.js';
import type { ActivationLayer, DenseLayer, NetworkDescription } from '../layers/layer.js';

interface Points extends Prepared {
  inputs: Block;
  /** For each hidden layer, its activation's terms for every input. */
  terms: Float64Array[];
}

// A band of this many entries stays in the first-level cache through all the layers.
const BAND_ENTRIES = 2048;
const MAX_TERMS = 2;

function affineOf({ weightStd, biasStd }: DenseLayer): Affine {
  return { scale: weightStd ** 2, shift: biasStd ** 2, ntkScale: weightStd ** 2, ntkShift: biasStd ** 2 };
}

function termsOf(activation: Activation, variances: Float64Array): Float64Array {
  const count = activation.terms(1).length;
  const terms = allocate(count * even(variances.length));
  variances.forEach((variance, i) => {
    activation.terms(variance).forEach((term, k) => (terms[(i - (i % 2)) * count + 2 * k + (i % 2)] = term));
  });
  return terms;
}

export function networkFiller({ layers }: NetworkDescription): BlockFiller<Points> {
  const [first, ...affines] = layers.filter((layer) => layer.type === 'dense').map(affineOf);
  const activations = layers
    .filter((layer): layer is ActivationLayer => layer.type === 'activation')
    .map(({ name }) => ACTIVATIONS[name]);
  const counts = activations.map((activation) => activation.terms(1).length);
  return {
    nanosecondsPerEntry: ({ inputs }) => 2 + 0.03 * inputs.columns + 2 * activations.length,

    prepare({ data, shape }) {
      const count = shape[0];
      const inputs = block(count, data.length / count, share(data));
      const [nngp, ntk, own, sweep] = simd.scratch(count, count, MAX_TERMS * even(count), SWEEP_FIELDS);
      nngp.set(tabulate(count, (i) => dot(rowOf(inputs, i), rowOf(inputs, i)) / inputs.columns));
      const strip = { nngp, ntk: ntk.fill(0), rows: 1, columns: count, stride: even(count) };
      applyAffine(strip, first);
      const terms = activations.map((activation, layer) => {
        const layerTerms = termsOf(activation, nngp);
        own.set(layerTerms);
        applyActivation(strip, activation, affines[layer], { rows: own, columns: own, count: counts[layer] }, sweep);
        return layerTerms;
      });
      return { count, inputs, terms, diagonals: [nngp.slice(), ntk.slice()] };
    },

    fill(rows, columns, onDiagonal) {
      const stride = even(columns.count);
      const lengths = counts.flatMap((count) => [count * even(rows.count), count * stride]);
      const [nngp, ntk, sweep, broadcast, ...terms] = simd.scratch(
        rows.count * stride,
        rows.count * stride,
        SWEEP_FIELDS,
        2 * MAX_TERMS,
        ...lengths,
      );
      terms.forEach((to, index) => {
        const [{ points, first }, layer] = [index % 2 === 0 ? rows : columns, index >> 1];
        to.set(points.terms[layer].subarray(first * counts[layer], first * counts[layer] + to.length));
      });
      const results = [nngp, ntk].map((data) => ({ data, rows: rows.count, columns: columns.count, stride }));
      const [left, right] = [rows, columns].map(({ points, first, count }) => rowsOf(points.inputs, first, count));
      const product = { into: results[0], scale: 1 / left.columns };
      if (onDiagonal) multiplyByTranspose(left, product);
      else multiply(left, right, { ...product, transposeB: true });

      const height = even(Math.ceil(BAND_ENTRIES / stride));
      for (let top = 0; top < rows.count; top += height) {
        checkpoint();
        const bottom = Math.min(rows.count, top + height);
        const [from, to] = [top * stride, bottom * stride];
        const band = {
          nngp: nngp.subarray(from, to),
          ntk: ntk.subarray(from, to).fill(0),
          rows: bottom - top,
          columns: onDiagonal ? bottom : columns.count,
          stride,
        };
        applyAffine(band, first);
        activations.forEach((activation, layer) => {
          const count = counts[layer];
          applyActivation(
            band,
            activation,
            affines[layer],
            { rows: terms[2 * layer].subarray(top * count), columns: terms[2 * layer + 1], count, broadcast },
            sweep,
          );
        });
      }
      return results;
    },
  };
}
