import { multiplyAdd } from '../../numerics/assembly/shared/arithmetic';

/**
 * total += (scale · inputs + shift) ⊙ deltas, where `inputs` has an entry for each pair of examples and the others have
 * `outputs` × `outputs`. `weights` is room for one of their rows.
 */
export function addWeighted(total: usize, deltas: usize, inputs: usize, weights: usize, rows: usize, columns: usize, outputs: usize, scale: f64, shift: f64): void {
  const rowBytes = (columns * outputs) << 3;
  // A row of odd length runs one entry into the next.
  store<f64>(weights + rowBytes, 0);
  for (let row: usize = 0; row < rows; row++) {
    for (let at = weights; at < weights + rowBytes; inputs += 8) {
      const weight = scale * load<f64>(inputs) + shift;
      for (const end = at + (outputs << 3); at < end; at += 8) store<f64>(at, weight);
    }
    for (let output: usize = 0; output < outputs; output++, total += rowBytes, deltas += rowBytes) {
      for (let at: usize = 0; at < rowBytes; at += 16) v128.store(total + at, multiplyAdd(v128.load(weights + at), v128.load(deltas + at), v128.load(total + at)));
    }
  }
}

/** Puts the `outputs` × `outputs` blocks of a matrix end to end. */
export function toPairs(from: usize, to: usize, rows: usize, columns: usize, outputs: usize): void {
  const runBytes = outputs << 3, rowBytes = columns * runBytes;
  for (let row: usize = 0; row < rows; row++, from += outputs * rowBytes) {
    for (let corner = from; corner < from + rowBytes; corner += runBytes) {
      for (let run = corner; run < corner + outputs * rowBytes; run += rowBytes, to += runBytes) {
        for (let at: usize = 0; at < runBytes; at += 16) v128.store(to + at, v128.load(run + at));
      }
    }
  }
}
