// The types that nbformat gives to the fields which a page is made from.
import type { Content } from '../protocol/wire.js';
import type { Cell, Notebook } from '../run/notebook-file.js';

type Test = (value: unknown) => boolean;

const isText: Test = (value) => [value].flat().every((line) => typeof line === 'string');
const isRecord = (value: unknown): value is Content => Object(value) === value && !Array.isArray(value);
const ifGiven = (value: unknown, test: Test): boolean => value === undefined || value === null || test(value);

const isBundle: Test = (bundle) =>
  isRecord(bundle) && Object.entries(bundle).every(([type, value]) => type.endsWith('json') || isText(value));

const isOutput: Test = (output) =>
  isRecord(output) &&
  typeof output.output_type === 'string' &&
  [output.text, output.ename, output.evalue].every((text) => ifGiven(text, isText)) &&
  ifGiven(output.data, isBundle);

const FIELDS: Record<string, (cell: Cell) => boolean> = {
  source: ({ source }) => isText(source),
  tags: ({ metadata }) => ifGiven(metadata?.tags, isText),
  attachments: ({ attachments }) => ifGiven(attachments, (all) => isRecord(all) && Object.values(all).every(isBundle)),
  outputs: ({ outputs }) => ifGiven(outputs, (all) => Array.isArray(all) && all.every(isOutput)),
};

export function checkNotebook({ cells }: Notebook): void {
  cells.forEach((cell, index) => {
    const damaged = Object.keys(FIELDS).find((field) => !FIELDS[field](cell));
    if (damaged) throw new Error(`cell ${index + 1} is damaged, in its ${damaged}.`);
  });
}
