// Finds the totals and notes that people put under a table.
import { isValue, isWord } from './cells.js';
import type { Row } from './layout.js';

/** How many of the last rows are looked at. */
export const TAIL_ROWS = 40;

const TOTALS = '(grand |sub)?totals?|totale|totaal|sum|summe|somme|(ins)?gesamt|mean|average|mittelwert|moyenne';
const TOTAL = new RegExp(`^(${TOTALS}) ?:?$`, 'i');
// Among texts, 'Max' may be a name.
const STATISTIC = new RegExp(`^(${TOTALS}|avg|median|min(imum)?|max(imum)?|std|stdev|sd|count)\\b`, 'i');
const NOTE =
  /^((data )?sources?|(foot)?notes?|quellen?|fuentes?|fonte|stand|remarks?|credits?) ?:|^(©|\(c\) |copyright\b|[*†]+ ?\p{L}|\(\d+ rows?( affected)?\)|end of |(generated|exported|downloaded|printed|created) (on|at|by|from|with)\b)/iu;

/** `tail` and `head` are the last and the first rows that are not empty. They may overlap. */
export function footerOf(tail: readonly Row[], head: readonly Row[]): { rows: Row[]; warnings: string[] } {
  const leadOf = ({ cells }: Row): string => cells.find(Boolean) ?? '';
  if (tail.length < 3 || isValue(leadOf(tail.at(-1)!))) return { rows: [], warnings: [] };
  const data = tail.filter(({ cells }) => cells.some(isValue));
  const startsWithValue = 2 * data.filter((row) => isValue(leadOf(row))).length >= Math.max(data.length, 3);
  const isWide = 2 * data.filter(({ cells }) => cells.length > 1).length > data.length;
  const isCategory = (lead: string): boolean =>
    [head, tail].some((rows) => rows.filter((row) => leadOf(row) === lead).length > 1);

  const isFooter = (row: Row, isApart: boolean): boolean => {
    const lead = leadOf(row);
    if (!isWord(lead)) return false;
    if (NOTE.test(row.cells.join(' ').trim())) return true;
    if (startsWithValue ? STATISTIC.test(lead) : TOTAL.test(lead) && !isCategory(lead)) return true;
    // Anything else could be a row with a slip in it, which must be refused.
    if (/^\P{L}?\d/u.test(lead) || data.length < 2) return false;
    const isOnlyText = !row.cells.some(isValue);
    const isSentence = isOnlyText && row.cells.filter(Boolean).length === 1 && /\p{L} \p{L}+ \p{L}/u.test(lead);
    return isSentence || (startsWithValue && (isApart || (isWide && isOnlyText)));
  };

  let start = tail.length;
  // An empty row sets apart all that follows it.
  const apart = tail.findLastIndex((row) => isValue(leadOf(row))) + 1;
  const isApart = (index: number): boolean => apart > 0 && tail[index].line - tail[apart - 1].line > index - apart + 1;
  while (start > 2 && isFooter(tail[start - 1], isApart(start - 1))) start--;
  const rows = tail.slice(start);
  if (rows.length === 0) return { rows, warnings: [] };
  const first = `'${rows[0].cells.filter(Boolean).join(' ').slice(0, 40)}'`;
  const which = rows.length > 1 ? `${rows.length} rows, from ${first} on, were` : `row, ${first}, was`;
  return { rows, warnings: [`The last ${which} left out as totals or notes.`] };
}
