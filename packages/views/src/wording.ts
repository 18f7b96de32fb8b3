import type { Interval } from '@bochner/numerics';
import type { Peak, Units } from '@bochner/spectral';

export function percent(level: number): string {
  return `${Number((100 * level).toPrecision(6))}%`;
}

export function plural(timeUnit = 'sample'): string {
  return `${timeUnit}s`;
}

export function frequencyUnit(timeUnit = 'sample'): string {
  return timeUnit === 'second' ? 'Hz' : `cycles per ${timeUnit}`;
}

export function powerUnit({ time, value }: Units, scaling: 'density' | 'spectrum'): string | undefined {
  if (!value) return undefined;
  return scaling === 'spectrum' ? `${value}²` : time === 'second' ? `${value}²/Hz` : `${value}²·${time ?? 'sample'}`;
}

export function withUnit(name: string, unit?: string): string {
  return unit ? `${name} (${unit})` : name;
}

/** The three numbers with as many digits as the interval's width deserves. */
export function formatInterval({ median, lower, upper }: Interval): Record<keyof Interval, string> {
  const digits =
    Math.max(3, Math.min(10, 2 + Math.floor(Math.log10(Math.abs(median))) - Math.floor(Math.log10(upper - lower)))) ||
    3;
  const format = (value: number): string =>
    Math.abs(value) >= 10 ** digits && Math.abs(value) < 1e9
      ? String(Number(value.toPrecision(digits)))
      : value.toPrecision(digits);
  return { median: format(median), lower: format(lower), upper: format(upper) };
}

/** A peak in four lines, then its warnings. */
export function describePeak(peak: Peak): string {
  const line = (name: string, values: Interval, unit?: string): string => {
    const { median, lower, upper } = formatInterval(values);
    return `${name.padEnd(12)}${median}${unit ? ` ${unit}` : ''}  (${percent(peak.level)} interval ${lower} to ${upper})`;
  };
  return [
    line('Period', peak.period, plural(peak.units.time)),
    line('Frequency', peak.frequency, frequencyUnit(peak.units.time)),
    line('Power', peak.power, powerUnit(peak.units, 'density')),
    `Probability ${peak.probability.toFixed(2)} that the peak exists`,
    ...peak.warnings.map((warning) => `Warning: ${warning}`),
  ].join('\n');
}
