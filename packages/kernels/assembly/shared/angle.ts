import { multiplyAdd, multiplySubtract } from '../../../numerics/assembly/shared/arithmetic';

// φ / sin φ as a function of 1 − cos φ is smooth on [0, 1], and gives both arccos and arcsin with one square root.
// These are the coefficients of x⁵ to x in a (5, 5) minimax rational whose relative error is 3.6e-15.
const NUMERATOR = memory.data<f64>([-2.180046958725246e-5, 0.005010116384940612, -0.08778569125401683, 0.512742156209561, -1.211402312286609]);
const DENOMINATOR = memory.data<f64>([-0.0010506087670331026, 0.027664703305494264, -0.23707069705147132, 0.8943207047353385, -1.544735645619549]);

// V8 rebuilds a vector literal at every use, so constants are read from memory.
const CONSTANTS = memory.data<f64>([1, Math.PI / 2, 4e-15, -0.0]);

@inline export function one(): v128 {
  return v128.load64_splat(CONSTANTS);
}

@inline export function rightAngle(): v128 {
  return v128.load64_splat(CONSTANTS, 8);
}

/** `magnitude` with its sign flipped where `sign` is negative. */
@inline export function timesSignOf(magnitude: v128, sign: v128): v128 {
  return v128.xor(magnitude, v128.and(sign, v128.load64_splat(CONSTANTS, 24)));
}

@inline function quintic(table: usize, x: v128): v128 {
  let total = multiplyAdd(v128.load64_splat(table), x, v128.load64_splat(table, 8));
  total = multiplyAdd(total, x, v128.load64_splat(table, 16));
  total = multiplyAdd(total, x, v128.load64_splat(table, 24));
  total = multiplyAdd(total, x, v128.load64_splat(table, 32));
  return multiplyAdd(total, x, one());
}

/** φ / sin φ for an acute angle is `angleNumerator` over `angleDenominator`, both of 1 − cos φ. */
@inline export function angleNumerator(versine: v128): v128 {
  return quintic(NUMERATOR, versine);
}

@inline export function angleDenominator(versine: v128): v128 {
  return quintic(DENOMINATOR, versine);
}

@inline export function angleOverSine(versine: v128): v128 {
  return f64x2.div(angleNumerator(versine), angleDenominator(versine));
}

/** 1 − |correlation|, or 0 within rounding of it: the angle between equal inputs would otherwise lose 8 digits. */
@inline export function versineOf(correlation: v128): v128 {
  const versine = f64x2.sub(one(), v128.andnot(correlation, v128.load64_splat(CONSTANTS, 24)));
  return v128.and(versine, f64x2.gt(versine, v128.load64_splat(CONSTANTS, 16)));
}

@inline export function sineOf(versine: v128): v128 {
  return f64x2.sqrt(multiplySubtract(versine, versine, f64x2.add(versine, versine)));
}

/** √(1 − sine²), where |sine| ≤ 1 − gap. Within rounding of that bound it takes the bound, as equal inputs of a huge variance need. */
@inline export function cosineOf(sine: v128, gap: v128): v128 {
  const least = multiplySubtract(gap, gap, f64x2.add(gap, gap)), excess = multiplySubtract(sine, sine, f64x2.sub(one(), least));
  return f64x2.sqrt(f64x2.add(least, v128.and(excess, f64x2.gt(excess, v128.load64_splat(CONSTANTS, 16)))));
}
