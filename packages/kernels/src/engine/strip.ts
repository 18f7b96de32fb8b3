// Covariances in WebAssembly memory, and the calls that transform them.
import { SimdModule } from '@bochner/numerics';
import type { Activation } from '../activations/activation.js';
import { binaries } from '../generated/covariances.js';

type Functions = Record<string, (...args: number[]) => void>;

export const simd = new SimdModule<Functions>(binaries);

/** A rectangle of NNGP and NTK entries. The stride is even, since entries are taken two at a time. */
export interface Strip {
  nngp: Float64Array;
  ntk: Float64Array;
  rows: number;
  columns: number;
  stride: number;
}

/** nngp ← scale · nngp + shift, and ntk ← scale · ntk + ntkScale · nngp + ntkShift. */
export interface Affine {
  scale: number;
  shift: number;
  ntkScale: number;
  ntkShift: number;
}

/** An activation's terms for the rows and columns. Without `broadcast`, entry j pairs row term j with column term j. */
export interface Terms {
  rows: Float64Array;
  columns: Float64Array;
  count: number;
  broadcast?: Float64Array;
}

export const SWEEP_FIELDS = 16;

export function even(count: number): number {
  return count + (count % 2);
}

export function applyAffine({ nngp, ntk, rows, stride }: Strip, { scale, shift, ntkScale, ntkShift }: Affine): void {
  simd.functions.affine(nngp.byteOffset, ntk.byteOffset, rows * stride, scale, shift, ntkScale, ntkShift);
}

/** Applies an activation and then `next` in one pass. `sweep` is scratch for the arguments. */
export function applyActivation(
  strip: Strip,
  activation: Activation,
  next: Affine,
  terms: Terms,
  sweep: Float64Array,
): void {
  sweep.set([
    strip.nngp.byteOffset,
    strip.ntk.byteOffset,
    strip.rows,
    strip.columns,
    strip.stride,
    terms.rows.byteOffset,
    terms.columns.byteOffset,
    terms.count,
    terms.broadcast?.byteOffset ?? 0,
    next.shift,
    1,
    ...activation.parameters(next.scale),
  ]);
  simd.functions[activation.formula](sweep.byteOffset);
}
