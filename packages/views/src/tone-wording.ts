import type { Interval } from '@bochner/numerics';
import type { Tone } from '@bochner/spectral';
import { formatInterval, frequencyUnit, percent, plural } from './wording.js';

export function describeTone({
  period,
  frequency,
  explained,
  falseAlarm,
  level,
  units: { time },
  warnings,
}: Tone): string {
  const line = (name: string, values: Interval, unit: string): string => {
    const { median, lower, upper } = formatInterval(values);
    return `${name.padEnd(12)}${median} ${unit}  (${percent(level)} interval ${lower} to ${upper})`;
  };
  const inHours = { median: 24 * period.median, lower: 24 * period.lower, upper: 24 * period.upper };
  return [
    line('Period', period, time ? plural(time) : 'time units'),
    ...(time === 'day' && period.median < 2 ? [line('', inHours, 'hours')] : []),
    line('Frequency', frequency, frequencyUnit(time ?? 'time unit')),
    `Lomb-Scargle: it explains ${(100 * explained).toFixed(0)}% of the variance, with a false-alarm probability of ${falseAlarm.toPrecision(2)}`,
    ...warnings.map((warning) => `Note: ${warning}`),
  ].join('\n');
}
