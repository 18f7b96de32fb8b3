import { type Result, resultOf } from '@bochner/numerics';
import { type Series, type Units, unitsOf } from './series.js';

/** Power against frequency. Unless `scaling` says otherwise it is a one-sided density that integrates to the variance. */
export interface Spectrum extends Result<'spectrum'> {
  /** What a legend calls the estimate. */
  method: string;
  name?: string;
  units: Units;
  /** 'spectrum' is the power of a tone. 'fraction' runs from 0 to 1, as a coherence does. 'unscaled' has no unit. */
  scaling: 'density' | 'spectrum' | 'fraction' | 'unscaled';
  frequency: Float64Array;
  power: Float64Array;
}

/** A posterior spectrum: `power` is the median, and `lower` to `upper` has probability `level`. */
export interface SpectrumBand extends Spectrum {
  level: number;
  /** Whether that probability holds for the whole curve at once, or at each frequency alone. */
  band: 'pointwise' | 'simultaneous';
  lower: Float64Array;
  upper: Float64Array;
}

export function spectrumOf(
  source: Series,
  method: string,
  frequency: Float64Array,
  power: Float64Array,
  warnings = source.warnings,
): Spectrum {
  return {
    ...resultOf('spectrum', warnings),
    method,
    name: source.name,
    units: unitsOf(source),
    scaling: 'density',
    frequency,
    power,
  };
}
