import { multiplyAdd } from '../../numerics/assembly/shared/arithmetic';

export { erf, modestErf } from './activations/erf';
export { erfMixture } from './activations/erf-mixture';
export { exponential } from './activations/exponential';
export { sinusoid } from './activations/sinusoid';
export { gelu } from './activations/gelu';
export { hermite } from './activations/hermite';
export { relu } from './activations/relu';
export { rescale } from './activations/rescale';
export { sign } from './activations/sign';
export { slide } from './shared/stencil';

/** nngp ← scale · nngp + shift and ntk ← scale · ntk + ntkScale · nngp + ntkShift. Without `hasNtk` the old NTK is 0. */
export function affine(nngp: usize, ntk: usize, count: usize, hasNtk: bool, scale: f64, shift: f64, ntkScale: f64, ntkShift: f64): void {
  const scales = f64x2.splat(scale), shifts = f64x2.splat(shift), ntkScales = f64x2.splat(ntkScale), ntkShifts = f64x2.splat(ntkShift);
  for (let offset: usize = 0; offset < count << 3; offset += 16) {
    const value = v128.load(nngp + offset);
    const fresh = multiplyAdd(ntkScales, value, ntkShifts);
    v128.store(ntk + offset, hasNtk ? multiplyAdd(scales, v128.load(ntk + offset), fresh) : fresh);
    v128.store(nngp + offset, multiplyAdd(scales, value, shifts));
  }
}

export function add(target: usize, source: usize, count: usize): void {
  for (let offset: usize = 0; offset < count << 3; offset += 16) v128.store(target + offset, f64x2.add(v128.load(target + offset), v128.load(source + offset)));
}
