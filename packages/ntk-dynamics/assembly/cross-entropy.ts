import { exp } from '../../numerics/assembly/shared/exp';

/** Returns −Σ y log softmax z over the rows, and replaces the logits z by the gradient, softmax z − y. */
export function crossEntropy(logits: usize, targets: usize, rows: usize, columns: usize): f64 {
  const rowBytes = columns << 3, end = logits + rows * rowBytes, toTarget = targets - logits;
  let total = 0.0;
  for (let row = logits; row < end; row += rowBytes) {
    let top = v128.load64_splat(row);
    for (let at = row + 8; at < row + rowBytes; at += 8) top = f64x2.pmax(top, v128.load64_splat(at));
    for (let at = row; at < row + rowBytes; at += 8) {
      const below = load<f64>(at) - f64x2.extract_lane(top, 0);
      store<f64>(at, below);
      total -= load<f64>(at + toTarget) * below;
    }
  }
  for (let at = logits; at < end; at += 16) v128.store(at, exp(v128.load(at)));
  // One logarithm serves many examples. Keeping the product's excess over 1 keeps the digits of a loss near zero.
  let excess = 0.0;
  for (let row = logits; row < end; row += rowBytes) {
    let others = 0.0, tops = -1.0;
    for (let at = row; at < row + rowBytes; at += 8) {
      const isTop = floor(load<f64>(at));
      others += load<f64>(at) - isTop;
      tops += isTop;
    }
    others += tops;
    excess += others * (1 + excess);
    if (excess > 1e200) {
      total += Math.log1p(excess);
      excess = 0;
    }
    const share = 1 / (1 + others);
    for (let at = row; at < row + rowBytes; at += 8) store<f64>(at, load<f64>(at) * share - load<f64>(at + toTarget));
  }
  return total + Math.log1p(excess);
}
