import {
  addScaled,
  blockOf,
  checkpoint,
  dot,
  is,
  readOptions,
  requireMemory,
  rowOf,
  sum,
  tabulate,
} from '@bochner/numerics';
import { fitTrend, removeTrend } from '../detrend.js';
import { type SeriesInput, toCompleteSeries } from '../series.js';
import { type Spectrum, spectrumOf } from '../spectrum.js';
import { FOURIER_RULES, type FourierOptions, scalePower, squaredTransform, transformLength } from './segment.js';
import { SLEPIAN_RULES, type SlepianOptions, slepianTapers } from './slepian.js';

/** The options of `multitaper`. */
export interface MultitaperOptions extends SlepianOptions, Omit<FourierOptions, 'window' | 'scaling'> {
  /** 'adaptive' (the default) trusts the leakier tapers less where the spectrum is low. */
  weights?: 'adaptive' | 'concentration' | 'equal';
}

const MAX_ITERATIONS = 1000;

/** Thomson's weights depend on the estimate, so they are iterated to a fixed point. */
function adaptiveMean(squares: Float64Array[], bin: number, concentrations: Float64Array, variance: number): number {
  let estimate = (squares[0][bin] + (squares[1] ?? squares[0])[bin]) / 2;
  for (let iteration = 0; iteration < MAX_ITERATIONS && estimate > 0; iteration++) {
    let total = 0;
    let weights = 0;
    for (let k = 0; k < squares.length; k++) {
      const trust = estimate / (concentrations[k] * estimate + Math.max(0, 1 - concentrations[k]) * variance);
      const weight = concentrations[k] * trust * trust;
      total += weight * squares[k][bin];
      weights += weight;
    }
    const previous = estimate;
    estimate = total / weights;
    if (Math.abs(estimate - previous) < 1e-11 * estimate) break;
  }
  return estimate;
}

function adaptiveMeans(squares: Float64Array[], concentrations: Float64Array, variance: number): Float64Array {
  return tabulate(squares[0].length, (bin) => {
    if (bin % 4096 === 0) checkpoint();
    return adaptiveMean(squares, bin, concentrations, variance);
  });
}

function weightedMeans(squares: Float64Array[], weights: Float64Array): Float64Array {
  const [means, total] = [new Float64Array(squares[0].length), sum(weights)];
  squares.forEach((own, k) => addScaled(means, weights[k] / total, own));
  return means;
}

/** Thomson's estimate: the weighted mean of the periodograms under several Slepian tapers. */
export function multitaper(data: SeriesInput, options: MultitaperOptions = {}): Spectrum {
  const { fs, detrend, nfft, oneSided } = FOURIER_RULES;
  const weights = is.oneOf(['adaptive', 'concentration', 'equal']).or('adaptive');
  const settings = readOptions('multitaper', options, { ...SLEPIAN_RULES, fs, detrend, nfft, oneSided, weights });
  const source = toCompleteSeries('multitaper', data, settings.fs);
  const length = transformLength('multitaper', source.values.length, settings.nfft);
  const values = removeTrend(source.values, fitTrend(source.values, settings.detrend));
  const { tapers, concentrations } = slepianTapers(values.length, { nw: settings.nw, tapers: settings.tapers });
  const framings = Array.from(concentrations, (_, k) => ({
    taper: rowOf(blockOf(tapers), k),
    detrend: 'none' as const,
    nfft: length,
  }));
  requireMemory(
    `multitaper: ${framings.length} transforms of ${length}`,
    framings.length * length,
    'Use fewer tapers.',
  );
  const squares = framings.map((framing) => squaredTransform(values, framing).slice());
  const average =
    settings.weights === 'adaptive'
      ? adaptiveMeans(squares, concentrations, dot(values, values) / values.length)
      : weightedMeans(squares, settings.weights === 'equal' ? concentrations.map(() => 1) : concentrations);
  const { frequency, power } = scalePower(average, framings[0], { ...settings, fs: source.fs, scaling: 'density' });
  return spectrumOf(source, 'Multitaper', frequency, power);
}
