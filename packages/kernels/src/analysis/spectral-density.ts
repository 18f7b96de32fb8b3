import { is, linspace, readOptions, realFft, type Result, resultOf, sum, tabulate } from '@bochner/numerics';
import type { KernelDescription } from '../engine/description.js';
import type { Kernel } from '../kernel.js';
import { largestSize } from '../input-checks.js';

/** The options of `Kernel.spectralDensity`. */
export interface SpectralDensityOptions {
  /** Samples per unit of the kernel's input. Default 1. */
  fs?: number;
  /** The number of frequencies from 0 to fs/2. Default 1,025. */
  points?: number;
  /** White noise that is added to each sample. Default 0. */
  noiseVariance?: number;
}

/** It has the form of an estimated spectrum, so that `plot` can lay one over the other. */
export interface SpectralDensity extends Result<'spectrum'> {
  method: string;
  units: object;
  scaling: 'density';
  frequency: Float64Array;
  power: Float64Array;
}

const MOST_LAGS = 2 ** 20;
const NEGLIGIBLE = 1e-13;

/** Whether it is stationary and dies away with distance, or only stationary, or neither. */
function reachOf(description: KernelDescription): 'finite' | 'endless' | undefined {
  if (description.type === 'stationary') return description.profile === 'periodic' ? 'endless' : 'finite';
  if (description.type !== 'combination') return undefined;
  const parts = description.parts.map(reachOf);
  if (parts.includes(undefined)) return undefined;
  return (description.operation === 'sum' ? !parts.includes('endless') : parts.includes('finite'))
    ? 'finite'
    : 'endless';
}

/** Bochner's theorem, for the sampled process: the transform of the covariances at whole lags, aliasing included. */
export function spectralDensityOf(kernel: Kernel, options: SpectralDensityOptions): SpectralDensity {
  const { fs, points, noiseVariance } = readOptions('spectralDensity', options, {
    fs: is.numberThat('a number from 10⁻²⁵⁰ to 10²⁵⁰', (rate) => rate >= 1e-250 && rate <= 1e250).or(1),
    points: is.integer(2, 2 ** 22).or(1025),
    noiseVariance: is.nonNegative.or(0),
  });
  const reach = reachOf(kernel.description);
  if (!reach) throw new RangeError(`spectralDensity: ${kernel.name} is not stationary, so it has no spectrum.`);
  if (reach === 'endless')
    throw new RangeError(
      'spectralDensity: a periodic kernel has lines and no density. Multiply it by one that decays, such as squaredExponential().',
    );
  let covariances: Float64Array;
  let hasDecayed: boolean;
  for (let lags = 1024; ; lags *= 4) {
    covariances = kernel.gram(
      [0],
      tabulate(lags, (lag) => lag / fs),
    ).data;
    hasDecayed = largestSize(covariances.subarray(lags / 2)) <= NEGLIGIBLE * covariances[0];
    if (hasDecayed || lags === MOST_LAGS) break;
  }
  const folded = new Float64Array(2 * (points - 1));
  folded[0] = covariances[0] + noiseVariance;
  for (let lag = 1; lag < covariances.length; lag++) {
    const taper = hasDecayed ? 1 : Math.cos((Math.PI * lag) / (2 * MOST_LAGS)) ** 2;
    folded[lag % folded.length] += 2 * taper * covariances[lag];
  }
  const transform = realFft(folded);
  const power = tabulate(points, (bin) => (2 / fs) * Math.max(transform[2 * bin], 1e-16 * transform[0]));
  if (!Number.isFinite(sum(power)))
    throw new RangeError('spectralDensity: the density overflows. Lower the variance, or raise fs.');
  const warnings =
    covariances[MOST_LAGS / 2] > 1e-6 * covariances[0]
      ? ['The kernel decays so slowly that the density near frequency 0 is too low.']
      : [];
  return {
    ...resultOf('spectrum', warnings),
    method: kernel.name,
    units: {},
    scaling: 'density',
    frequency: linspace(0, fs / 2, points),
    power,
  };
}
