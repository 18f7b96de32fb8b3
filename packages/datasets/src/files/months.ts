// The names of the months.
const ENGLISH = 'january february march april may june july august september october november december'.split(' ');
const LANGUAGES = 'de de-AT fr es pt it nl sv da nb fi pl cs ro hu tr el ru uk id'.split(' ');

const plain = (name: string): string =>
  name
    .toLowerCase()
    .normalize('NFD')
    .replace(/\p{M}|\.$/gu, '');

/** Each name, whole and short, with its month, or −1 if it could be several. */
function foreignNames(): Map<string, number> {
  // As Windows shortens März.
  const months = new Map([['mrz', 2]]);
  for (const language of LANGUAGES) {
    // Beside a day, many languages inflect the name.
    for (const options of [{ month: 'long' }, { month: 'long', day: 'numeric' }, { month: 'short' }] as const) {
      const format = new Intl.DateTimeFormat(language, { ...options, timeZone: 'UTC' });
      for (let month = 0; month < 12; month++) {
        const name = plain(format.formatToParts(Date.UTC(2024, month)).find(({ type }) => type === 'month')!.value);
        for (const key of [name, name.slice(0, 3)]) months.set(key, (months.get(key) ?? month) === month ? month : -1);
      }
    }
  }
  return months;
}

let foreign: Map<string, number> | undefined;

/** From 0, of a number or of a name, which may be shortened. Otherwise −1. */
export function monthOf(text: string): number {
  if (/^\d+(\.0*)?$/.test(text)) return Number(text) <= 12 ? Number(text) - 1 : -1;
  if (!/^[\p{L}\p{M}]{3,14}\.?$/u.test(text)) return -1;
  const name = plain(text);
  const english = ENGLISH.findIndex((whole) => whole.startsWith(name));
  return english >= 0 ? english : ((foreign ??= foreignNames()).get(name) ?? -1);
}

/** The first month, from 0, of a quarter such as '2' or 'Q2'. Otherwise −1. */
export function quarterOf(text: string): number {
  const [, quarter] = /^[QT]?([1-4])(\.0*)?$/i.exec(text) ?? [];
  return quarter ? 3 * (Number(quarter) - 1) : -1;
}
