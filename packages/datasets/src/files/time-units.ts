import { MILLISECONDS } from './dates.js';

const YEAR = 365.2425 * MILLISECONDS.day;
const UNITS: [name: string, spellings: RegExp, milliseconds: number][] = [
  ['year', /^(decimal.?)?(years?|yrs?|jahre?|ann[ée]e|a[ñn]n?o)$/i, YEAR],
  ['month', /^(months?|monat|mois|mes)$/i, YEAR / 12],
  ['week', /^weeks?$/i, 7 * MILLISECONDS.day],
  ['day', /^(days?|d|date|tage?|jours?|[mhb]?jd)$/i, MILLISECONDS.day],
  ['hour', /^(hours?|h|hrs?)$/i, MILLISECONDS.hour],
  ['minute', /^(minutes?|mins?)$/i, MILLISECONDS.minute],
  ['second', /^(seconds?|secs?|s)$/i, MILLISECONDS.second],
  ['millisecond', /^(milliseconds?|msec|ms)$/i, 1],
  ['microsecond', /^(microseconds?|[uµμ]s)$/i, 1e-3],
  ['nanosecond', /^(nanoseconds?|ns)$/i, 1e-6],
];

/** The unit, in the singular, that a word such as 'secs' stands for. */
export function timeUnitOf(word: string): string | undefined {
  return UNITS.find(([, spellings]) => spellings.test(word))?.[0];
}

/** How many of the unit `to` make one of the unit `from`. */
export function unitRatio(from: string, to: string): number {
  const [top, bottom] = [from, to].map((unit) => UNITS.find(([name]) => name === unit)?.[2]);
  if (top && bottom) return top / bottom;
  throw new Error(
    `its times are counted in ${from}s, which cannot be turned into '${to}'. Leave out the option timeUnit.`,
  );
}
