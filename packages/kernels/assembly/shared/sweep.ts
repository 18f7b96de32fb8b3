// The loop that takes a strip of covariances through an activation and the dense layer after it.
import { multiplyAdd } from '../../../numerics/assembly/shared/arithmetic';

/** The arguments of a sweep, written by `src/engine/strip.ts`. All are f64 so that one typed array holds them. */
@unmanaged export class Sweep {
  nngp: f64;
  ntk: f64;
  rows: f64;
  columns: f64;
  stride: f64;
  rowTerms: f64;
  columnTerms: f64;
  termCount: f64;
  /** Room for one row's terms in both lanes, or 0 when each entry pairs row term j with column term j. */
  broadcast: f64;
  /** The bias variance of the dense layer. Its weight variance is folded into the activation's parameters. */
  shift: f64;
  /** 1 if a dense layer follows, whose own gradients then add its NNGP to the NTK; else 0. */
  trainable: f64;
  /** The activation's own parameters. */
  a: f64;
  b: f64;
  c: f64;
}

@inline function splat(sweep: Sweep, field: usize): v128 {
  return v128.load64_splat(changetype<usize>(sweep) + field);
}

/** The product of the two inputs' terms with this index. */
@inline export function termProduct(row: usize, column: usize, index: usize): v128 {
  return f64x2.mul(v128.load(row + 16 * index), v128.load(column + 16 * index));
}

// A formula is one long chain of dependent operations. Cut into two stages, with up to four vectors carried between
// them, it lets the processor overlap many entries.
const CHUNK_BYTES: usize = 1024;
const CARRY = memory.data(4096, 16);

/**
 * Runs a formula on every two entries: `begin` fills the carry, from which `slope` and `value`
 * then give E[φ′(u) φ′(v)] and E[φ(u) φ(v)].
 * Terms are stored two inputs at a time, term by term.
 */
@inline export function sweepWith<Formula>(sweep: Sweep): void {
  const formula = changetype<Formula>(0);
  const termBytes = <usize>sweep.termCount << 4;
  const rowBytes = <usize>sweep.columns << 3;
  const broadcast = <usize>sweep.broadcast;
  const rowStep: usize = broadcast ? 0 : termBytes;
  const toNtk = <usize>sweep.ntk - <usize>sweep.nngp;
  const a = splat(sweep, offsetof<Sweep>('a')), b = splat(sweep, offsetof<Sweep>('b')), c = splat(sweep, offsetof<Sweep>('c'));
  const shift = splat(sweep, offsetof<Sweep>('shift')), trainable = splat(sweep, offsetof<Sweep>('trainable'));
  for (let i: usize = 0; i < <usize>sweep.rows; i++) {
    let rowTerms = <usize>sweep.rowTerms;
    if (broadcast) {
      const own = rowTerms + (i >> 1) * termBytes + ((i & 1) << 3);
      for (let term: usize = 0; term < termBytes; term += 16) v128.store(broadcast + term, v128.load64_splat(own + term));
      rowTerms = broadcast;
    }
    const rowStart = <usize>sweep.nngp + ((i * <usize>sweep.stride) << 3);
    for (let offset: usize = 0; offset < rowBytes; offset += CHUNK_BYTES) {
      const start = rowStart + offset;
      const end = CARRY + 4 * min(CHUNK_BYTES, rowBytes - offset);
      const firstRow = rowTerms + (offset >> 4) * rowStep;
      const firstColumn = <usize>sweep.columnTerms + (offset >> 4) * termBytes;
      for (let carry = CARRY, nngp = start, row = firstRow, column = firstColumn; carry < end; carry += 64, nngp += 16, row += rowStep, column += termBytes) {
        formula.begin(v128.load(nngp), row, column, carry, b, termBytes);
      }
      for (let carry = CARRY, nngp = start, row = firstRow, column = firstColumn; carry < end; carry += 64, nngp += 16, row += rowStep, column += termBytes) {
        const covariance = v128.load(nngp);
        const slope = formula.slope(covariance, row, column, carry, a, b, c);
        const value = f64x2.add(formula.value(covariance, row, column, carry, a, c, slope), shift);
        v128.store(nngp + toNtk, multiplyAdd(slope, v128.load(nngp + toNtk), f64x2.mul(trainable, value)));
        v128.store(nngp, value);
      }
    }
  }
}
