import { is, linspace, readOptions, type Result } from '@bochner/numerics';
import type { ClosedForm } from '../bayesian/closed-form.js';
import type { Series } from '../series.js';
import { type SpectrumBand, spectrumOf } from '../spectrum.js';
import { powerQuantiles } from './bands.js';
import { type Draws, filtersOf } from './filters.js';
import { highestPeak, type Peak, type PeakOptions } from './peak.js';
import { type FrequencyRange, RANGE_RULES, resolveRange } from './range.js';

export interface PsdOptions extends FrequencyRange {
  /** The probability within the band. Default 0.95. */
  level?: number;
  /** The number of evenly spaced frequencies. Default 1,024. */
  points?: number;
}

type Fields = Pick<Posterior, 'series' | 'warnings' | 'draws' | 'orderProbabilities' | 'closedForm'>;

/** The posterior of a series' model and spectrum, held as draws in the series' own units. */
export class Posterior implements Result<'posterior'> {
  readonly kind = 'posterior';
  readonly version = 1;
  declare readonly warnings: readonly string[];
  declare readonly series: Series;
  declare readonly draws: Draws;
  /** The posterior probability of each order, from 0. */
  declare readonly orderProbabilities: Float64Array;
  /** Present when both the order and the prior were given. */
  declare readonly closedForm?: ClosedForm;

  constructor(fields: Fields) {
    Object.assign(this, fields);
  }

  /** The median of the one-sided spectral density, with a pointwise band. (Its posterior mean is infinite.) */
  psd(options: PsdOptions = {}): SpectrumBand {
    const { level, points, ...where } = readOptions('psd', options, {
      ...RANGE_RULES,
      level: is.probability.or(0.95),
      points: is.integer(2, 2 ** 22).or(1024),
    });
    const { fs } = this.series;
    const grid = linspace(...resolveRange('psd', where, fs), points);
    const [lower, power, upper] = powerQuantiles(filtersOf(this.draws, fs), grid, [
      (1 - level) / 2,
      0.5,
      (1 + level) / 2,
    ]);
    const frequency = grid.map((cycles) => cycles * fs);
    return { ...spectrumOf(this.series, 'Posterior median', frequency, power, this.warnings), level, lower, upper };
  }

  /** The highest peak that probably exists, or else the most probable one. Check its `probability`. */
  peak(options: PeakOptions = {}): Peak {
    return highestPeak(this, options);
  }
}
