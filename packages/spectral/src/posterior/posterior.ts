import { type Chains, type Diagnostics, is, linspace, readOptions, type Result, resultOf } from '@bochner/numerics';
import type { ClosedForm } from '../bayesian/closed-form.js';
import type { GridSearch } from '../bayesian/grid-search.js';
import type { Observations, SeriesSource } from '../bayesian/observations.js';
import { periodogram } from '../classical/periodogram.js';
import { removeTrend } from '../detrend.js';
import { countMissing, Series } from '../series.js';
import { type Spectrum, type SpectrumBand, spectrumOf } from '../spectrum.js';
import { type BandPower, bandPowerOf } from './band-power.js';
import { pointwiseBand, simultaneousBand } from './bands.js';
import { type ArmaDraws, filtersOf } from './filters.js';
import { coefficientIntervals, type Coefficients, type Orders, type Poles, polesOf } from './parameters.js';
import { highestPeak, type Peak, type PeakOptions, probablePeaks } from './peak.js';
import { fillGapsOf, forecastOf, type SeriesPrediction, type SeriesPredictionOptions } from './predictive.js';
import { type FrequencyRange, GRID_RULES, type GridOptions, resolveRange } from './range.js';
import { checkResidualsOf, type ResidualCheck } from './residuals.js';

/** The options of `Posterior.psd`. */
export interface PsdOptions extends GridOptions {
  /** The probability within the band. Default 0.95. */
  level?: number;
  /** A 'pointwise' band (the default) has that probability at each frequency, a 'simultaneous' one for the whole curve. */
  band?: 'pointwise' | 'simultaneous';
}

type Fit = Pick<Posterior, 'method' | 'draws' | 'orderProbabilities' | 'closedForm' | 'gridSearch' | 'chains'>;

/** The posterior of a series' model and spectrum, held as draws in the series' own units. */
export class Posterior implements Result<'posterior'> {
  readonly kind = 'posterior';
  readonly version = 1;
  declare readonly warnings: readonly string[];
  /** What a legend calls it. */
  declare readonly method: string;
  /** The series that were fitted, each with the trend that was taken off it. */
  declare readonly sources: readonly SeriesSource[];
  /** How many samples the fit used, and how many were missing or taken for padding. */
  declare readonly samples: { used: number; missing: number };
  /** The draws themselves. A lag beyond a draw's order is 0. */
  declare readonly draws: ArmaDraws;
  /** Present in closed form. `orders` gives it as a result. */
  declare readonly orderProbabilities?: Float64Array;
  /** Present when the order and the prior were given, and no sample is missing. */
  declare readonly closedForm?: ClosedForm;
  /** Present for the prior 'gridSearch'. */
  declare readonly gridSearch?: GridSearch;
  /** Present after NUTS. Its figure shows the traces. */
  declare readonly chains?: Chains;

  /** @internal */
  constructor(fields: Fit & Pick<Posterior, 'warnings' | 'sources' | 'samples'>) {
    Object.assign(this, fields);
  }

  /** Present after NUTS. */
  get diagnostics(): Diagnostics | undefined {
    return this.chains?.diagnostics;
  }

  /** The median of the one-sided spectral density, with a band. (Its posterior mean is infinite.) */
  psd(options: PsdOptions = {}): SpectrumBand {
    const { level, band, ...where } = readOptions('psd', options, {
      ...GRID_RULES,
      level: is.probability.or(0.95),
      band: is.oneOf(['pointwise', 'simultaneous']).or('pointwise'),
    });
    const [{ series }] = this.sources;
    const grid = linspace(...resolveRange('psd', where, series.fs), where.points);
    const [lower, power, upper] = (band === 'pointwise' ? pointwiseBand : simultaneousBand)(
      filtersOf(this.draws, series.fs),
      grid,
      level,
    );
    return {
      ...spectrumOf(
        series,
        this.method,
        grid.map((cycles) => cycles * series.fs),
        power,
        this.warnings,
      ),
      level,
      band,
      lower,
      upper,
    };
  }

  /** The highest peak that probably exists, or else the most probable one. Check its `probability`. */
  peak(options: PeakOptions = {}): Peak {
    return highestPeak(this, options);
  }

  /** The peaks whose probability is at least `minProbability` (default 0.5), highest first. */
  peaks(options: PeakOptions & { minProbability?: number } = {}): Peak[] {
    return probablePeaks(this, options);
  }

  /** The integral of the spectrum over a range of frequencies or periods. */
  bandPower(options: FrequencyRange & { level?: number } = {}): BandPower {
    return bandPowerOf(this, options);
  }

  /** The median and interval of each coefficient. A lag beyond a draw's order counts as 0. */
  coefficients(options: { level?: number } = {}): Coefficients {
    return coefficientIntervals(this, this.method, options);
  }

  /** The poles of `draws` draws: by default 500, or fewer at high orders, since each takes O(order³). */
  poles(options: { draws?: number } = {}): Poles {
    return polesOf(this, options);
  }

  /** The posterior over the order. It is flat over orders whose last lags the prior shrinks to nothing. */
  orders(): Orders {
    return {
      ...resultOf('orders', this.warnings),
      probability: this.orderProbabilities ?? new Float64Array(this.draws.ar.shape[1] + 1).fill(1, -1),
    };
  }

  /** The next `steps` samples. It leaves out the draws that are not stationary. */
  forecast(options: SeriesPredictionOptions & { steps: number }): SeriesPrediction {
    return forecastOf(this, options);
  }

  /** The whole series with its gaps filled. Where a sample was observed, the interval is that value. */
  fillGaps(options: SeriesPredictionOptions = {}): SeriesPrediction {
    return fillGapsOf(this, options);
  }

  /** The autocorrelation of the residuals up to `lags` (default 10 log₁₀ n), and the Ljung-Box test that they are white. */
  checkResiduals(options: { lags?: number; series?: number; seed?: number } = {}): ResidualCheck {
    return checkResidualsOf(this, options);
  }

  /** The periodogram of the first series as it was fitted: less its trend, with zeros in its gaps, and tapered at its ends. */
  periodogram(): Spectrum {
    const [{ series, trend }] = this.sources;
    const values = removeTrend(series.values, trend, Math.sqrt(1 - countMissing(series.values) / series.values.length));
    return periodogram(
      new Series(
        values.map((value) => value || 0),
        series,
      ),
      { window: ['tukey', 0.25] },
    );
  }
}

export function posteriorOf(
  { sources, samples, warnings }: Observations,
  fit: Fit & { warnings?: string[] },
): Posterior {
  return new Posterior({
    ...fit,
    sources,
    samples,
    warnings: [...warnings, ...(fit.warnings ?? []), ...(fit.chains?.warnings ?? [])],
  });
}
