// Looks for an assignment's secrets in all that is handed out.
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { textOf } from '@bochner/notebook';
import { type Cell, idOf, isAnswer, type Notebook } from '../notebook.js';

const REGION = /^.*BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME).*\n([^]*?)^.*END \1/gm;
/** Anything shorter could be there by chance. */
const MIN_LENGTH = 20;

const squeezed = (text: string): string => text.replace(/\s+/g, '');

function secretsOf(cell: Cell): { what: string; text: string }[] {
  const source = textOf(cell.source);
  const regions = [...source.matchAll(REGION)].map(([, kind, text]) => ({ what: kind.toLowerCase(), text }));
  return (regions.length === 0 && isAnswer(cell) ? [{ what: 'solution', text: source }] : regions)
    .map(({ what, text }) => ({ what: `the ${what} of ${idOf(cell)}`, text: squeezed(text) }))
    .filter(({ text }) => text.length >= MIN_LENGTH);
}

/** Every text in a JSON value. Notebooks keep a text as a list of its lines. */
function textIn(value: unknown): string {
  return typeof value === 'object' && value !== null ? Object.values(value).map(textIn).join('') : String(value);
}

function contentsOf(path: string): string {
  const text = readFileSync(path, 'utf8');
  try {
    return textIn(JSON.parse(text));
  } catch {
    return text;
  }
}

/** A sentence for each solution, hidden test or seed that a file in `release` holds. */
export function findLeaks(sources: Notebook[], seed: string, release: string): string[] {
  const secrets = [
    ...sources.flatMap(({ cells }) => cells.flatMap(secretsOf)),
    { what: "the course's seed", text: seed },
  ];
  return readdirSync(release, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .flatMap((path) => {
      const contents = squeezed(contentsOf(path));
      return secrets
        .filter(({ text }) => contents.includes(text))
        .map(({ what }) => `The students' ${relative(release, path)} holds ${what}.`);
    });
}
