import type { GpClassifier } from '@bochner/kernels';
import type { Interval, Result } from '@bochner/numerics';
import type { BandPower, Peak, Spectrum, Tone, Units } from '@bochner/spectral';

export function percent(level: number): string {
  return `${Number((100 * level).toPrecision(6))}%`;
}

export function plural(timeUnit = 'sample'): string {
  return `${timeUnit}s`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${count === 1 ? noun : plural(noun)}`;
}

export function frequencyUnit(timeUnit = 'sample'): string {
  return timeUnit === 'second' ? 'Hz' : `cycles per ${timeUnit}`;
}

export function powerUnit({ time, value }: Units, scaling: Spectrum['scaling']): string | undefined {
  if (!value || scaling === 'fraction' || scaling === 'unscaled') return undefined;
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

function intervalLine(name: string, values: Interval, level: number, unit?: string): string {
  const { median, lower, upper } = formatInterval(values);
  return `${name.padEnd(12)}${median}${unit ? ` ${unit}` : ''}  (${percent(level)} interval ${lower} to ${upper})`;
}

export function withWarnings(paragraphs: string[], results: readonly Result[]): string {
  const warnings = [...new Set(results.flatMap((result) => result.warnings))];
  return [paragraphs.join('\n\n'), ...warnings.map((warning) => `Note: ${warning}`)].join('\n');
}

/** Each peak in four lines. */
export function describePeaks(peaks: readonly Peak[]): string {
  const paragraphs = peaks.map(({ period, frequency, power, probability, level, units }) =>
    [
      intervalLine('Period', period, level, plural(units.time)),
      intervalLine('Frequency', frequency, level, frequencyUnit(units.time)),
      intervalLine('Power', power, level, powerUnit(units, 'density')),
      `Probability ${probability.toFixed(2)} that the peak exists`,
    ].join('\n'),
  );
  return withWarnings(paragraphs, peaks);
}

export function describeTone(tone: Tone): string {
  const { period, frequency, explained, falseAlarm, level, units } = tone;
  const inHours = { median: 24 * period.median, lower: 24 * period.lower, upper: 24 * period.upper };
  const lines = [
    intervalLine('Period', period, level, plural(units.time ?? 'time unit')),
    ...(units.time === 'day' && period.median < 2 ? [intervalLine('', inHours, level, 'hours')] : []),
    intervalLine('Frequency', frequency, level, frequencyUnit(units.time ?? 'time unit')),
    `Lomb-Scargle: it explains ${(100 * explained).toFixed(0)}% of the variance, with a false-alarm probability of ${falseAlarm.toPrecision(2)}`,
  ];
  return withWarnings([lines.join('\n')], [tone]);
}

export function describeBandPowers(bands: readonly BandPower[]): string {
  const lines = bands.map((band) => {
    const [low, high] = band.frequency.map((end) => Number(end.toPrecision(4)));
    return intervalLine(
      `Power from ${low} to ${high} ${frequencyUnit(band.units.time)}: `,
      band,
      band.level,
      powerUnit(band.units, 'spectrum'),
    );
  });
  return withWarnings([lines.join('\n')], bands);
}

export function describeClassifiers(classifiers: readonly GpClassifier[]): string {
  const lines = classifiers.map(
    ({ classes, regression, leaveOneOutAccuracy }) =>
      `${regression.kernel.name} classifier of ${classes.length} classes, fitted to ${regression.x.shape[0]} examples. Leave-one-out accuracy ${(100 * leaveOneOutAccuracy).toFixed(1)}%.`,
  );
  return withWarnings([lines.join('\n')], classifiers);
}
