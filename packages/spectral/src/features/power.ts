import { extent, is, readOptions } from '@bochner/numerics';
import { welch } from '../classical/welch.js';
import { isRate, requireVarying, type Series, type SeriesInput, toSeries } from '../series.js';

type Band = readonly [number, number];

/** Ranges of frequency by name. */
export type Bands<Name extends string = string> = Readonly<Record<Name, Band>>;

/** The usual rhythms of the EEG, in Hz. */
export const EEG_BANDS: Bands<'delta' | 'theta' | 'alpha' | 'beta' | 'gamma'> = {
  delta: [0.5, 4],
  theta: [4, 8],
  alpha: [8, 13],
  beta: [13, 30],
  gamma: [30, 45],
};

/** The options of `spectralPower` and `relativePower`. */
export interface PowerOptions {
  /** For a plain array. Default 1. */
  fs?: number;
  /** Samples in a segment of Welch's estimate. Default: two cycles of the lowest band edge and eight bins in each band, or all. */
  segment?: number;
}

const RULES = { fs: isRate, segment: is.integer(2) };

export const isBands = is.satisfying<Bands>(
  'ranges by name, as in { alpha: [8, 13] }',
  (bands) =>
    typeof bands === 'object' &&
    bands !== null &&
    Object.keys(bands).length > 0 &&
    Object.values(bands).every((band) => is.interval.accepts(band)),
);

/** Gives the power between any two frequencies, from an estimate that is fine enough for `bands`. */
function powerMeter(caller: string, source: Series, bands: Band[], given?: number): (band: Band) => number {
  const { values, fs } = source;
  const beyond = bands.find(([, high]) => high > fs / 2 && high < Infinity) ?? bands.find(([low]) => low >= fs / 2);
  if (beyond) {
    throw new RangeError(
      `${caller}: the band from ${beyond.join(' to ')} reaches beyond the highest frequency, ${fs / 2}. Check fs, or choose lower bands.`,
    );
  }
  const [, time] = extent(bands.flatMap(([low, high]) => [2 / low, 8 / (high - low)]));
  const segment = given ?? Math.min(values.length, Math.ceil(time * fs));
  // Segments overlap by a half or more, so that the last one ends with the series.
  const spare = values.length - segment;
  const step = spare > 0 ? Math.floor(spare / Math.ceil(spare / Math.ceil(segment / 2))) : segment;
  // A taper guards against leakage between bands, and the whole axis needs none.
  const isWhole = bands.every(([low, high]) => low === 0 && high >= fs / 2);
  const { power } = welch(source, { segment, overlap: segment - step, window: isWhole ? 'boxcar' : 'hann' });
  const width = fs / segment;
  // Each bin is spread over the frequencies nearest to it, so that neighbouring bands add up exactly.
  return ([low, high]) => {
    let total = 0;
    for (let bin = Math.round(low / width); bin < power.length && (bin - 0.5) * width < high; bin++) {
      const [from, to] = [Math.max(0, (bin - 0.5) * width), Math.min(fs / 2, (bin + 0.5) * width)];
      total += (power[bin] * width * Math.max(0, Math.min(to, high) - Math.max(from, low))) / (to - from);
    }
    return total;
  };
}

/**
 * The integral of Welch's spectrum over `frequency` (by default all, which gives the variance), in the series' unit squared. A sinusoid of
 * amplitude A has A²/2. For an interval, see `bayesianAr(data).bandPower()`.
 */
export function spectralPower(data: SeriesInput, options: PowerOptions & { frequency?: Band } = {}): number {
  const { fs, segment, frequency } = readOptions('spectralPower', options, {
    ...RULES,
    frequency: is.interval.or([0, Infinity]),
  });
  return powerMeter('spectralPower', toSeries('spectralPower', data, fs), [frequency], segment)(frequency);
}

/** The share of each of `bands` (default `EEG_BANDS`) in the power from their lowest edge to their highest. */
export function relativePower<Name extends string = keyof typeof EEG_BANDS>(
  data: SeriesInput,
  options: PowerOptions & { bands?: Bands<Name> } = {},
): Record<Name, number> {
  const { fs, segment, bands } = readOptions('relativePower', options, { ...RULES, bands: isBands.or(EEG_BANDS) });
  const source = toSeries('relativePower', data, fs);
  if (bands === EEG_BANDS && (source.timeUnit ?? 'second') !== 'second')
    throw new RangeError(
      `relativePower: the EEG bands are in Hz, but the series counts ${source.timeUnit}s. Give bands.`,
    );
  requireVarying('relativePower', source.values);
  const powerIn = powerMeter('relativePower', source, Object.values(bands), segment);
  const total = powerIn(extent(Object.values(bands).flat()));
  if (total === 0) throw new RangeError('relativePower: the series has no power in these bands.');
  const shares = Object.entries(bands).map(([name, band]) => [name, powerIn(band) / total]);
  return Object.fromEntries(shares);
}
