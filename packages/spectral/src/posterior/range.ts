import { is } from '@bochner/numerics';

/** A part of the frequency axis, in the series' own units. Give one of the two, or neither for the whole axis. */
export interface FrequencyRange {
  /** [low, high], in cycles per unit of time. */
  frequency?: readonly [number, number];
  /** [short, long], in units of time. */
  period?: readonly [number, number];
}

export const RANGE_RULES = { frequency: is.interval, period: is.interval };

/** The range as frequencies. Its end may be infinite. */
export function frequenciesOf(caller: string, { frequency, period }: FrequencyRange): readonly [number, number] {
  if (frequency && period) throw new RangeError(`${caller}: give a frequency range or a period range, not both.`);
  return period ? [1 / period[1], 1 / period[0]] : (frequency ?? [0, Infinity]);
}

/** The range in cycles per sample, cut off at the Nyquist frequency. */
export function resolveRange(caller: string, where: FrequencyRange, fs: number): [number, number] {
  const [low, high] = frequenciesOf(caller, where);
  if (low >= fs / 2) {
    throw new RangeError(
      `${caller}: the range lies beyond the highest frequency, ${fs / 2}, whose period is ${2 / fs}.`,
    );
  }
  return [low / fs, Math.min(0.5, high / fs)];
}

/** Where a spectrum is evaluated. */
export interface GridOptions extends FrequencyRange {
  /** The number of evenly spaced frequencies. Default 1,024. */
  points?: number;
}

export const GRID_RULES = { ...RANGE_RULES, points: is.integer(2, 2 ** 22).or(1024) };
