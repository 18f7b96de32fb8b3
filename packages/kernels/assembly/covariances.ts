export { erf } from './activations/erf';
export { relu } from './activations/relu';

/** nngp ← scale · nngp + shift and ntk ← scale · ntk + ntkScale · nngp + ntkShift, for `count` entries. */
export function affine(nngp: usize, ntk: usize, count: usize, scale: f64, shift: f64, ntkScale: f64, ntkShift: f64): void {
  for (let offset: usize = 0; offset < count << 3; offset += 16) {
    const value = v128.load(nngp + offset);
    const fresh = f64x2.add(f64x2.mul(f64x2.splat(ntkScale), value), f64x2.splat(ntkShift));
    v128.store(ntk + offset, f64x2.add(f64x2.mul(f64x2.splat(scale), v128.load(ntk + offset)), fresh));
    v128.store(nngp + offset, f64x2.add(f64x2.mul(f64x2.splat(scale), value), f64x2.splat(shift)));
  }
}
