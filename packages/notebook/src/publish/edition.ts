// What an author has said about a notebook's page: its title and the like, and which parts of each cell it shows.
import { readFile } from 'node:fs/promises';
import { basename, dirname, extname, resolve } from 'node:path';
import { parse } from 'yaml';
import type { Content } from '../protocol/wire.js';
import { type Cell, type Notebook, textOf } from '../run/notebook-file.js';
import { parseBibtex, type Work } from './article/bibliography.js';
import { checkNotebook } from './check-notebook.js';
import { invalid } from './errors.js';
import { megabytes } from './payload.js';

export type Visibility = 'shown' | 'hidden' | 'removed';

export interface EditedCell {
  type: string;
  /** Without the front matter. */
  source: string;
  tags: string[];
  input: Visibility;
  output: Visibility;
  caption?: string;
  label?: string;
  attachments: Record<string, Content>;
}

export interface Heading {
  title: string;
  /** Whether the title came from a Markdown heading, and so may hold mathematics and emphasis. */
  isMarkdown: boolean;
  description?: string;
  authors: string[];
  date?: string;
  language: string;
}

export interface Edition<Part extends EditedCell = EditedCell> {
  path: string;
  heading: Heading;
  works: Work[];
  /** One for each cell of the notebook. */
  cells: Part[];
}

const FRONT_MATTER = /^\s*---[ \t]*\n(\s*[\w-]+:[^]*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)/;
const TITLE = /^\s*(?:# +(\S.*?)(?<! )(?: +#+)? *|(\S.*)\n=+ *)(?:\n|$)/;
const CELL_OPTIONS = /^\s*(?:\/\/ ?\|.*(?:\n|$))+/;

const MAX_YAML = 100_000;
const MAX_BIBTEX_BYTES = 20e6;

function readYaml(what: string, text: string): Content {
  if (text.length > MAX_YAML) throw new Error(`${what} has more than ${MAX_YAML.toLocaleString('en')} characters.`);
  try {
    return Object(parse(text, { logLevel: 'error' }));
  } catch (cause) {
    throw invalid(what, 'YAML', cause);
  }
}

const optionalText = (value: unknown): string | undefined =>
  typeof value === 'string' || typeof value === 'number' ? String(value).trim() || undefined : undefined;

/** The source without the `//|` lines that give its options. */
export function withoutOptions(source: string): string {
  return source.replace(CELL_OPTIONS, '').trim();
}

function editCell(cell: Cell, index: number): EditedCell {
  const [type, metadata, attachments] = [cell.cell_type, cell.metadata ?? {}, cell.attachments ?? {}];
  const source = textOf(cell.source).replaceAll('\r\n', '\n');
  const header = type === 'code' ? (CELL_OPTIONS.exec(source)?.[0] ?? '') : '';
  const options = readYaml(`the head of cell ${index + 1}`, header.replace(/^\s*\/\/ ?\| ?/gm, ''));
  const tags = [metadata.tags ?? [], options.tags ?? []]
    .flat()
    .flatMap((tag) => optionalText(tag)?.toLowerCase().split(',') ?? [])
    .map((tag) => tag.trim().replace(/[_ ]/g, '-'));
  const folded = (metadata.jupyter ?? {}) as Content;
  function visibility(part: string, option: unknown, isFolded: unknown): Visibility {
    const has = (verb: string): boolean => ['cell', part, `${part}s`].some((what) => tags.includes(`${verb}-${what}`));
    if (has('remove') || option === false || options.include === false) return 'removed';
    if (type !== 'code' && type !== 'markdown') return 'removed';
    return has('hide') || isFolded ? 'hidden' : 'shown';
  }
  return {
    type,
    source,
    tags,
    input: visibility('input', options.echo, folded.source_hidden),
    output: visibility('output', options.output, folded.outputs_hidden ?? metadata.collapsed),
    caption: optionalText(options['fig-cap'] ?? options.caption ?? metadata.caption),
    label: optionalText(options.label ?? metadata.label),
    attachments,
  };
}

/** Cuts what `pattern` matches from the start of a cell. */
function take(cell: EditedCell | undefined, pattern: RegExp): string | undefined {
  const match = cell && pattern.exec(cell.source);
  if (!match) return undefined;
  cell.source = cell.source.slice(match[0].length);
  return match[1] ?? match[2];
}

async function readWorks(folder: string, named: unknown): Promise<Work[]> {
  const works = [];
  for (const name of [named ?? 'references.bib'].flat().map((given) => optionalText(given) ?? '')) {
    const bytes = await readFile(resolve(folder, name)).catch((cause: Error) => {
      if (named) throw new Error(`the bibliography ${name} cannot be read.`, { cause });
    });
    if (bytes && bytes.length > MAX_BIBTEX_BYTES)
      throw new Error(`the bibliography ${name} is over ${megabytes(MAX_BIBTEX_BYTES)}.`);
    if (bytes) works.push(parseBibtex(name, new TextDecoder().decode(bytes)));
  }
  return works.flat();
}

export async function editionOf(path: string, notebook: Notebook): Promise<Edition> {
  checkNotebook(notebook);
  const cells = notebook.cells.map(editCell);
  const first = cells.find((cell) => cell.type === 'raw' || cell.input !== 'removed');
  const frontMatter = first?.type === 'code' || first?.tags.includes('remove-cell') ? '' : take(first, FRONT_MATTER);
  const about = { ...notebook.metadata, ...readYaml('the front matter', frontMatter ?? '') } as Content;
  const opening = cells.find((cell) => cell.type === 'markdown' && cell.input !== 'removed' && cell.source.trim());
  const given = optionalText(about.title);
  const headed = !given || opening?.source.trim().split('\n')[0] === `# ${given}` ? take(opening, TITLE) : undefined;
  const heading = {
    title: given ?? headed ?? basename(path, extname(path)),
    isMarkdown: Boolean(headed),
    description: optionalText(about.description ?? about.subtitle ?? about.abstract),
    authors: [about.authors ?? about.author ?? []]
      .flat()
      .flatMap((author) => optionalText((author as Content | null)?.name ?? author) ?? []),
    date: optionalText(about.date),
    language: optionalText(about.lang) ?? 'en',
  };
  return { path: resolve(path), heading, cells, works: await readWorks(dirname(path), about.bibliography) };
}
