// Dates in their usual spellings. They are read as UTC unless they give an offset, so the machine's zone never matters.
const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const ZONE = String.raw`(?:Z|UTC|GMT)?(?:([+-])(\d\d):?(\d\d)?)?`;
const TIME_OF_DAY = String.raw`(\d{1,2}):([0-5]\d)(?::([0-6]\d(?:[.,]\d+)?))?\s*([ap]m)?\s*${ZONE}$`;
const CLOCK = new RegExp(`^${TIME_OF_DAY}`, 'i');
const CLOCK_AFTER_DATE = new RegExp(String.raw`(?:T|,?\s+|[,_])${TIME_OF_DAY}`, 'i');
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /i;
const EITHER_ORDER = /^(?<first>\d\d?)[-/.] ?(?<second>\d\d?)[-/.] ?(?<year>\d{4}|\d\d)\b/;
const SPELLINGS = [
  /^(?<year>\d{4})[-/.](?<month>\d\d?|[a-z]{3,9})[-/.](?<day>\d\d?)$/i,
  /^(?<year>\d{4})(?:[-/]|m|(?: (?=[a-z])))(?<month>\d\d?|[a-z]{3,9})$/i,
  /^(?<year>\d{4})(?<month>\d\d)(?:(?<day>\d\d)(?:T?(?<hour>[01]\d|2[0-4])(?<minute>[0-5]\d)?(?<seconds>[0-5]\d)?Z?)?)?$/,
  new RegExp(`${EITHER_ORDER.source}$`),
  /^(?:(?<day>\d\d?)\.?[- /]?)?(?<month>[a-z]{3,9})\.?[- /]?(?<year>\d{4}|(?<=[- /])\d\d)$/i,
  /^(?<month>[a-z]{3,9})\.? (?<day>\d\d?),? (?<year>\d{4})$/i,
  /^(?<month>\d\d?)[-/](?<year>\d{4})$/,
  /^(?<year>\d{4})[- ]?Q(?<quarter>[1-4])$/i,
  /^Q(?<quarter>[1-4])[- /](?<year>\d{4})$/i,
  /^(?<year>\d{4})年(?<month>\d\d?)月(?:(?<day>\d\d?)日)?$/,
];
const MAX_LENGTH = 64;

export const MILLISECONDS = { day: 86_400_000, hour: 3_600_000, minute: 60_000, second: 1000 };

/** From 0, of a number or of an English name or its start. Otherwise −1. */
export function monthOf(text: string): number {
  if (/^\d+(\.0*)?$/.test(text)) return Number(text) <= 12 ? Number(text) - 1 : -1;
  const start = text.toLowerCase().replace(/\.$/, '');
  return start.length < 3 ? -1 : MONTHS.findIndex((name) => name.startsWith(start));
}

/** Milliseconds since 1970, or NaN if there is no such day. */
export function startOfDay(year: number, month: number, day: number): number {
  const date = new Date(0);
  date.setUTCFullYear(year, month, day);
  return date.getUTCMonth() === month && date.getUTCDate() === day ? date.getTime() : NaN;
}

function millisecondsOf(clock: RegExpExecArray): number {
  const [, hours, minutes, seconds = '0', half, sign, offsetHours = 0, offsetMinutes = 0] = clock;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'pm' ? 12 : 0) : Number(hours);
  const offset = (sign === '-' ? -1 : 1) * (60 * Number(offsetHours) + Number(offsetMinutes));
  return 60_000 * (60 * hour + Number(minutes) - offset) + 1000 * Number(seconds.replace(',', '.'));
}

/** Milliseconds since midnight, or NaN. It also reads a duration as pandas writes it, such as '1 days 00:30:00'. */
export function parseClock(cell: string): number {
  const [prefix = '', days = 0] = /^(\d+) days?,? /.exec(cell) ?? [];
  const clock = cell.length > MAX_LENGTH ? null : CLOCK.exec(cell.slice(prefix.length));
  return clock ? Number(days) * MILLISECONDS.day + millisecondsOf(clock) : NaN;
}

function parseDay(cell: string, dayFirst: boolean): number {
  const text = cell.replace(WEEKDAY, '');
  const parts = SPELLINGS.find((spelling) => spelling.test(text))?.exec(text)?.groups;
  if (!parts) return NaN;
  const { first, second, quarter, hour = 0, minute = 0, seconds = 0 } = parts;
  const day = Number(parts.day ?? (dayFirst ? first : second) ?? 1);
  const month = quarter ? 3 * (Number(quarter) - 1) : monthOf(parts.month ?? (dayFirst ? second : first));
  // Two digits mean 1940 to 2039.
  const year = parts.year.length === 2 ? 1940 + ((Number(parts.year) + 60) % 100) : Number(parts.year);
  const time = 1000 * (3600 * Number(hour) + 60 * Number(minute) + Number(seconds));
  return startOfDay(year, month, day) + time;
}

// Rows that follow each other mostly lie on one day.
let last = { text: '', dayFirst: true, time: NaN };

/** Milliseconds since 1970, or NaN. */
export function parseDate(cell: string, dayFirst: boolean): number {
  if (cell.length > MAX_LENGTH) return NaN;
  const clock = CLOCK_AFTER_DATE.exec(cell);
  if (clock && Number(clock[1]) > 24) return NaN;
  const text = clock ? cell.slice(0, clock.index) : cell;
  if (text !== last.text || dayFirst !== last.dayFirst) last = { text, dayFirst, time: parseDay(text, dayFirst) };
  return last.time + (clock ? millisecondsOf(clock) : 0);
}

export function isDate(cell: string): boolean {
  return !Number.isNaN(parseDate(cell, true)) || !Number.isNaN(parseDate(cell, false));
}

/** Whether the spelling, like 01/02/2024, does not say which is the day. */
export function hasOpenOrder(cell: string): boolean {
  return EITHER_ORDER.test(cell.replace(WEEKDAY, ''));
}
