import { multiplyAdd } from '../../numerics/assembly/shared/arithmetic';

/** Moves the running means of the gradient and its square, and then the values by their ratio. */
export function adamStep(values: usize, gradient: usize, mean: usize, square: usize, count: usize, meanShare: f64, squareShare: f64, meanScale: f64, squareScale: f64, epsilon: f64): void {
  for (let at: usize = 0; at < count << 3; at += 16) {
    const slope = v128.load(gradient + at), oldMean = v128.load(mean + at), oldSquare = v128.load(square + at);
    const first = multiplyAdd(f64x2.splat(meanShare), f64x2.sub(slope, oldMean), oldMean);
    const second = multiplyAdd(f64x2.splat(squareShare), f64x2.sub(f64x2.mul(slope, slope), oldSquare), oldSquare);
    const size = f64x2.add(f64x2.sqrt(f64x2.mul(f64x2.splat(squareScale), second)), f64x2.splat(epsilon));
    v128.store(mean + at, first);
    v128.store(square + at, second);
    v128.store(values + at, f64x2.sub(v128.load(values + at), f64x2.div(f64x2.mul(f64x2.splat(meanScale), first), size)));
  }
}
