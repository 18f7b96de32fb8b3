// Columns of text as labels.
import { classesOf, type Label } from '@bochner/numerics';
import { cellError, type Cells } from './columns.js';
import type { Column, Table } from './table.js';

export interface Categories {
  /** Each row's place among `labels`, or NaN where it is missing. */
  values: Float64Array;
  /** Sorted. They are numbers if all can be. */
  labels: Label[];
}

// Fewer than for numbers, since 'none' and '-' are often categories.
const MISSING = /^(|nan|n\/?a|#n\/a|<na>|null|\?)$/i;
const CANONICAL_NUMBER = /^-?(0|[1-9]\d{0,14})(\.\d+)?$/;

function tidy(level: string): string {
  // A spreadsheet shows '=a as =a, and `save` writes it so.
  const text = level
    .normalize('NFC')
    .replace(/\s+/g, ' ')
    .replace(/^'(?=[=+\-@])/, '');
  return /^(true|false)$/i.test(text) ? text.toLowerCase() : text;
}

const looseKey = (label: string): string =>
  label
    .normalize('NFKC')
    .toLowerCase()
    .replace(/(?<=\p{L})\.$/u, '');

/** Spellings that differ only as 'Healthy' and 'healthy.' do are refused, unless `matchCase` says how to take them. */
export function categoriesOf(
  table: Table,
  column: Column,
  { values, levels }: Cells,
  { matchCase, missing = [] }: { matchCase?: boolean; missing?: readonly Label[] },
): Categories {
  const counts = new Float64Array(levels.length);
  for (let row = 0; row < values.length; row++) counts[values[row]]++;
  const texts = levels.map(tidy);
  const codes = missing.map(String);
  const present = [...levels.keys()]
    .filter((level) => counts[level] > 0 && !MISSING.test(texts[level]) && !codes.includes(texts[level]))
    .sort((a, b) => counts[b] - counts[a]);
  const commonest = new Map<string, string>();
  for (const level of present) {
    const fault = (complaint: string): Error => cellError(table, column, values.indexOf(level), complaint);
    if (texts[level].includes('\ufffd')) throw fault('is not UTF-8 text. Save the file as "CSV UTF-8".');
    const key = matchCase ? texts[level] : looseKey(texts[level]);
    const usual = commonest.get(key) ?? texts[level];
    if (usual !== texts[level] && matchCase === undefined)
      throw fault(
        `is also spelt '${usual}'. Set the option matchCase to false to join them, or to true to keep them apart.`,
      );
    commonest.set(key, (texts[level] = usual));
  }
  const isNumeric = present.every((level) => CANONICAL_NUMBER.test(texts[level]));
  const labelOf = (level: number): Label => (isNumeric ? Number(texts[level]) : texts[level]);
  const labels = classesOf(present.map(labelOf));
  const placeOf = new Map(labels.map((label, place) => [label, place]));
  const places = new Float64Array(levels.length).fill(NaN);
  for (const level of present) places[level] = placeOf.get(labelOf(level))!;
  for (let row = 0; row < values.length; row++) values[row] = places[values[row]];
  return { values, labels };
}
