// Dates in their usual spellings. They are read as UTC unless they give an offset, so the machine's zone never matters.
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const CLOCK = /[T ,]\s*(\d{1,2}):(\d\d)(?::(\d\d(?:\.\d+)?))?\s*([ap]m)?\s*(?:Z|UTC|GMT|([+-])(\d\d):?(\d\d)?)?$/i;
const SPELLINGS = [
  /^(?<year>\d{4})[-/](?<month>\d\d?|[a-z]{3,9})$/i,
  /^(?<year>\d{4})[-/.](?<month>\d\d?|[a-z]{3,9})[-/.](?<day>\d\d?)$/i,
  /^(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)$/,
  /^(?<first>\d\d?)[-/.](?<second>\d\d?)[-/.](?<year>\d{4}|\d\d)$/,
  /^(?:(?<day>\d\d?)\.?[- ])?(?<month>[a-z]{3,9})\.?[- ](?<year>\d{4}|\d\d)$/i,
  /^(?<month>[a-z]{3,9})\.? (?<day>\d\d?),? (?<year>\d{4})$/i,
  /^(?<month>\d\d?)\/(?<year>\d{4})$/,
];

function millisecondsOf(clock: RegExpExecArray): number {
  const [, hours, minutes, seconds = 0, half, sign, offsetHours = 0, offsetMinutes = 0] = clock;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'pm' ? 12 : 0) : Number(hours);
  const offset = (sign === '-' ? -1 : 1) * (60 * Number(offsetHours) + Number(offsetMinutes));
  return 1000 * (60 * (60 * hour + Number(minutes) - offset) + Number(seconds));
}

/** Milliseconds since 1970, or NaN. */
export function parseDate(cell: string, dayFirst: boolean): number {
  const clock = CLOCK.exec(cell);
  const text = clock ? cell.slice(0, clock.index).trim() : cell;
  const parts = SPELLINGS.find((spelling) => spelling.test(text))?.exec(text)?.groups;
  if (!parts) return NaN;
  const day = Number(parts.day ?? (dayFirst ? parts.first : parts.second) ?? 1);
  const monthText = parts.month ?? (dayFirst ? parts.second : parts.first);
  const month = /\d/.test(monthText) ? Number(monthText) - 1 : MONTHS.indexOf(monthText.slice(0, 3).toLowerCase());
  // Two digits mean 1969 to 2068, as in POSIX.
  const year = parts.year.length === 2 ? 1969 + ((Number(parts.year) + 31) % 100) : Number(parts.year);
  const date = new Date(Date.UTC(year, month, day));
  if (date.getUTCMonth() !== month || date.getUTCDate() !== day) return NaN;
  return date.getTime() + (clock ? millisecondsOf(clock) : 0);
}

export function isDate(cell: string): boolean {
  return !Number.isNaN(parseDate(cell, true)) || !Number.isNaN(parseDate(cell, false));
}
