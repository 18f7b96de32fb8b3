// Covariances in WebAssembly memory, and the calls that transform them.
import { type Block, checkpoint, SimdModule } from '@bochner/numerics';
import { type Expectations, type PairFormula, termIndex } from '../activations/activation.js';
import { type ActivationDescription, activationOf } from '../activations/index.js';
import { rampFormula } from '../activations/kinks.js';
import { quadratureFormula } from '../activations/quadrature.js';
import { binaries } from '../generated/covariances.js';

export const simd = new SimdModule<Record<string, (...args: number[]) => void>>(binaries);

export function even(count: number): number {
  return count + (count % 2);
}

/**
 * A rectangle of NNGP and NTK entries. Entry (i, j) belongs to row input i and column input j, or, when `paired`, the
 * one row pairs input j with input j. The stride is even, since entries are taken two at a time.
 */
export class Strip {
  nngp: Float64Array;
  ntk: Float64Array;
  rows = 0;
  columns = 0;
  stride = 0;
  paired = false;
  /** Before the first weights the NTK is zero, and is neither stored nor read. */
  hasNtk = false;

  constructor(nngp: Float64Array, ntk: Float64Array) {
    this.nngp = nngp;
    this.ntk = ntk;
  }

  reshape(rows: number, columns: number, paired: boolean): this {
    this.rows = rows;
    this.columns = columns;
    this.stride = even(columns);
    this.paired = paired;
    return this;
  }

  /** The NNGP, and the NTK if there is one yet. */
  get blocks(): Block[] {
    const { rows, columns, stride } = this;
    const nngp = { data: this.nngp, rows, columns, stride };
    return this.hasNtk ? [nngp, { data: this.ntk, rows, columns, stride }] : [nngp];
  }

  /** The step from one entry that pairs an input with itself to the next. */
  get diagonalStep(): number {
    return this.paired ? 1 : this.stride + 1;
  }

  copyFrom(other: Strip): void {
    this.reshape(other.rows, other.columns, other.paired).stride = other.stride;
    this.hasNtk = other.hasNtk;
    const length = other.rows * other.stride;
    this.nngp.set(other.nngp.subarray(0, length));
    if (this.hasNtk) this.ntk.set(other.ntk.subarray(0, length));
  }

  /** Adds a strip of the same shape, where both have an NTK. */
  add(other: Strip): void {
    simd.functions.add(this.nngp.byteOffset, other.nngp.byteOffset, this.rows * this.stride);
    simd.functions.add(this.ntk.byteOffset, other.ntk.byteOffset, this.rows * this.stride);
  }

  /** nngp ← scale · nngp + shift, and ntk ← scale · ntk + ntkScale · nngp + ntkShift. */
  applyAffine(scale: number, shift: number, ntkScale: number, ntkShift: number): void {
    simd.functions.affine(
      this.nngp.byteOffset,
      this.ntk.byteOffset,
      this.rows * this.stride,
      Number(this.hasNtk),
      scale,
      shift,
      ntkScale,
      ntkShift,
    );
    this.hasNtk = true;
  }

  requireNtk(): void {
    if (!this.hasNtk) this.applyAffine(1, 0, 0, 0);
  }
}

/** What follows an activation in the same pass: a bias variance, and 1 if it is a trainable layer's. */
export interface Tail {
  shift: number;
  trainable: number;
  activation?: ActivationDescription;
}

const SWEEP_FIELDS = 14;

/** The room that `Sweeper` needs for formulas of up to `count` terms. */
export function sweeperLength(count: number): number {
  return SWEEP_FIELDS + 2 * count;
}

/** Takes strips through activations. */
export class Sweeper {
  readonly #room: Float64Array;

  constructor(room: Float64Array) {
    this.#room = room;
  }

  /** The terms are in WebAssembly memory, and begin with the strip's first row and column. */
  apply(strip: Strip, expectations: Expectations, rowTerms: Float64Array, columnTerms: Float64Array, tail: Tail): void {
    strip.requireNtk();
    const formula = pairFormulaOf(expectations, tail);
    if (formula) return sweepPairs(strip, formula, expectations, rowTerms, columnTerms, tail);
    // In the order of the fields of `Sweep` in `assembly/shared/sweep.ts`.
    const fields = this.#room;
    fields[0] = strip.nngp.byteOffset;
    fields[1] = strip.ntk.byteOffset;
    fields[2] = strip.rows;
    fields[3] = strip.columns;
    fields[4] = strip.stride;
    fields[5] = rowTerms.byteOffset;
    fields[6] = columnTerms.byteOffset;
    fields[7] = expectations.count;
    fields[8] = strip.paired ? 0 : fields.byteOffset + 8 * SWEEP_FIELDS;
    fields[9] = tail.shift;
    fields[10] = tail.trainable;
    for (let k = 0; k < expectations.parameters.length; k++) fields[11 + k] = expectations.parameters[k];
    simd.functions[expectations.formula](fields.byteOffset);
  }
}

function pairFormulaOf(expectations: Expectations, { activation }: Tail): PairFormula | undefined {
  const integrated = expectations.formula === 'quadrature' ? activationOf(activation!) : undefined;
  return expectations.kinks ? rampFormula(expectations, integrated) : integrated && quadratureFormula(integrated);
}

function sweepPairs(
  { nngp, ntk, rows, columns, stride, paired }: Strip,
  formula: PairFormula,
  { count, parameters: [scale] }: Expectations,
  rowTerms: Float64Array,
  columnTerms: Float64Array,
  { shift, trainable }: Tail,
): void {
  const sums = new Float64Array(2);
  for (let i = 0; i < rows; i++) {
    checkpoint();
    for (let j = 0, at = i * stride; j < columns; j++, at++) {
      formula(rowTerms, termIndex(paired ? j : i, 0, count), columnTerms, termIndex(j, 0, count), nngp[at], sums);
      nngp[at] = scale * sums[0] + shift;
      ntk[at] = scale * sums[1] * ntk[at] + trainable * nngp[at];
    }
  }
}
