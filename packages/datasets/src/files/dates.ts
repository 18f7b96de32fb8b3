// Dates in their usual spellings. They are read as UTC unless they give an offset, so the machine's zone never matters.
import { monthOf } from './months.js';

const ZONE = String.raw`(?:Z|UTC|GMT)?(?:([+-])(\d\d):?(\d\d)?)?`;
const TIME_OF_DAY = String.raw`(\d{1,2}):([0-5]\d)(?::((?:[0-5]\d|60)(?:[.,]\d+)?))?\s*([ap]m)?\s*${ZONE}$`;
const CLOCK = new RegExp(`^${TIME_OF_DAY}`, 'i');
const CLOCK_AFTER_DATE = new RegExp(String.raw`(?:T|,?\s+|[,_])${TIME_OF_DAY}`, 'i');
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /i;
const EITHER_ORDER = /^(?<first>\d\d?)[-/.] ?(?<second>\d\d?)[-/.] ?(?<year>\d{4}|\d\d)\b/;
const [YEAR, MONTH, DAY] = [String.raw`(?<year>\d{4})`, String.raw`[\p{L}\p{M}]{3,14}`, String.raw`(?<day>\d\d?)`];
const ORDINAL = '(?:st|nd|rd|th|er|º)?';
const SPELLINGS = [
  String.raw`${YEAR}[-/.](?<month>\d\d?|${MONTH})[-/.]${DAY}`,
  String.raw`${YEAR}(?:[-/]|m| (?=\p{L}))(?<month>\d\d?|${MONTH})`,
  String.raw`${YEAR}(?<month>\d\d)(?:(?<day>\d\d)(?:T?(?<hour>[01]\d|2[0-4])(?<minute>[0-5]\d)?(?<seconds>[0-5]\d)?Z?)?)?`,
  EITHER_ORDER.source,
  // A word before the day is that of the week.
  String.raw`(?:(?:[\p{L}-]+\.?,? )?${DAY}${ORDINAL}\.?(?: de | of |[- /])?)?(?<month>${MONTH})\.?(?: de |[- /])?(?<year>\d{4}|(?<=[- /])\d\d)(?: ?[гр]\.)?`,
  String.raw`(?<month>${MONTH})\.? ${DAY}${ORDINAL},? ${YEAR}`,
  String.raw`${YEAR}\.? (?<month>${MONTH})\.? ${DAY}\.?`,
  String.raw`(?<month>\d\d?)[-/]${YEAR}`,
  String.raw`${YEAR}[- ]?Q(?<quarter>[1-4])`,
  String.raw`Q(?<quarter>[1-4])[- /]${YEAR}`,
  String.raw`${YEAR}年(?<month>\d\d?)月(?:${DAY}日)?`,
].map((spelling) => new RegExp(`^${spelling}$`, 'iu'));
const ISO_CLOCK = /^\d{4}-\d\d-\d\d[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{3})?Z?$/;
const FOUR_CENTURIES = 146_097 * 86_400_000;
const MAX_LENGTH = 64;

export const MILLISECONDS = { day: 86_400_000, hour: 3_600_000, minute: 60_000, second: 1000 };

/** Milliseconds since 1970, or NaN if there is no such day. */
export function startOfDay(year: number, month: number, day: number): number {
  // Date.UTC would move the years 0 to 99.
  const time = Date.UTC(year + 400, month, day);
  const exists = month >= 0 && month < 12 && day >= 1 && (day <= 28 || time < Date.UTC(year + 400, month + 1));
  return exists && Number.isInteger(day) ? time - FOUR_CENTURIES : NaN;
}

/** The usual spelling needs no capturing, which takes most of the time. */
function isoMillisecondsOf(cell: string): number {
  const pair = (at: number): number => 10 * cell.charCodeAt(at) + cell.charCodeAt(at + 1) - 11 * 48;
  const fraction = cell.length > 20 ? 10 * pair(20) + cell.charCodeAt(22) - 48 : 0;
  return 1000 * (3600 * pair(11) + 60 * pair(14) + pair(17)) + fraction;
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
  const isIso = ISO_CLOCK.test(cell);
  const clock = isIso || !cell.includes(':') ? null : CLOCK_AFTER_DATE.exec(cell);
  if (clock && Number(clock[1]) > 24) return NaN;
  const text = isIso ? cell.slice(0, 10) : clock ? cell.slice(0, clock.index) : cell;
  if (text !== last.text || dayFirst !== last.dayFirst) last = { text, dayFirst, time: parseDay(text, dayFirst) };
  return last.time + (isIso ? isoMillisecondsOf(cell) : clock ? millisecondsOf(clock) : 0);
}

export function isDate(cell: string): boolean {
  return !Number.isNaN(parseDate(cell, true)) || !Number.isNaN(parseDate(cell, false));
}

/** Whether the spelling, like 01/02/2024, does not say which is the day. */
export function hasOpenOrder(cell: string): boolean {
  return EITHER_ORDER.test(cell.replace(WEEKDAY, ''));
}
