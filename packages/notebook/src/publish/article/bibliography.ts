import { plugins } from '@citation-js/core';
import '@citation-js/plugin-bibtex';
import { invalid } from '../errors.js';
import { type Html, joined, markup } from './html.js';

interface Person {
  family?: string;
  given?: string;
  literal?: string;
  'non-dropping-particle'?: string;
}

/** An entry, in the fields of CSL. */
export interface Work {
  'citation-key': string;
  author?: Person[];
  editor?: Person[];
  issued?: { 'date-parts'?: number[][]; literal?: string };
  title?: string;
  'container-title'?: string;
  publisher?: string;
  genre?: string;
  volume?: string;
  issue?: string;
  page?: string;
  DOI?: string;
  URL?: string;
}

const MAX_EXPANDED = 50e6;

/** Abbreviations may be made of others, so that a few lines would expand without end. */
function requireModestAbbreviations(text: string): void {
  const lengths = new Map<string, number>();
  let total = 0;
  for (const entry of text.toLowerCase().split(/(?=@\w{1,30}\s{0,30}[{(])/)) {
    let length = entry.length;
    for (const [, used] of entry.matchAll(/[=#]\s*([^\s=#,"{}()]+)/g)) length += lengths.get(used) ?? 0;
    const [, defined] = /^@string\s*[{(]\s*([^\s=]+)/.exec(entry) ?? [];
    if (defined) lengths.set(defined, length);
    if ((total += length) > MAX_EXPANDED)
      throw new Error(`its @string abbreviations expand past the limit of ${MAX_EXPANDED / 1e6} million characters`);
  }
}

export function parseBibtex(name: string, text: string): Work[] {
  try {
    requireModestAbbreviations(text);
    const options = { forceType: '@biblatex/text', generateGraph: false };
    // The parser would take an address in a comment for an entry.
    return /@\w+\s*[{(]/.test(text) ? (plugins.input.chain(text.replace(/^[ \t]*%.*/gm, ''), options) as Work[]) : [];
  } catch (cause) {
    throw invalid(name, 'BibTeX', cause);
  }
}

const GENRES = new Map<unknown, string>([
  ['phdthesis', 'PhD thesis'],
  ['mathesis', "Master's thesis"],
  ['techreport', 'Technical report'],
]);

// CSL marks emphasis and protected capitals with tags.
const plain = (text = ''): string =>
  String(text).replace(/<\/?(?:i|b|sup|sub|sc|span)(?: (?:class|style)="[^"]*")?>/g, '');
const peopleOf = (work: Work): Person[] => work.author ?? work.editor ?? [];
const isOthers = (person: Person): boolean => (person.family ?? person.literal) === 'others';
const surname = (person: Person): string =>
  plain(person.literal ?? [person['non-dropping-particle'], person.family].filter(Boolean).join(' '));

function fullName(person: Person): string {
  if (isOthers(person)) return 'others';
  const initials = plain(person.given).replace(/(\p{L})[\p{L}\p{M}]*\.?/gu, '$1.');
  return [surname(person), initials].filter(Boolean).join(', ');
}

function shortNames(work: Work): string {
  const people = peopleOf(work);
  if (people.length > 2 || people.some(isOthers)) return `${surname(people[0])} et al.`;
  return people.map(surname).join(' and ') || plain(work.title) || work['citation-key'];
}

const yearOf = ({ issued }: Work): string => String(issued?.['date-parts']?.[0]?.[0] ?? issued?.literal ?? 'n.d.');
const labelOf = (work: Work): string => `${shortNames(work)} ${yearOf(work)}`;

/** Author-year citations, and the list of the works that were cited. */
export class Bibliography {
  readonly #works: Map<string, Work>;
  readonly #cited = new Set<Work>();

  constructor(works: Work[]) {
    this.#works = new Map(works.map((work) => [work['citation-key'], work]));
  }

  has(key: string): boolean {
    return this.#works.has(key);
  }

  /** With a letter if another cited work has the same names and year. */
  #year(work: Work): string {
    const alike = [...this.#cited].filter((other) => labelOf(other) === labelOf(work));
    return yearOf(work) + (alike.length > 1 ? String.fromCharCode(97 + alike.indexOf(work)) : '');
  }

  /** Notes a citation. Its link can be written only once all the others are known. */
  cite(key: string, form: 'enclosed' | 'narrative' | 'year'): () => Html {
    const work = this.#works.get(key)!;
    this.#cited.add(work);
    return () => {
      const [names, year] = [shortNames(work), this.#year(work)];
      const text = { enclosed: `${names}, ${year}`, narrative: `${names} (${year})`, year }[form];
      return markup`<a class="citation" href="#ref-${key}" title="${plain(work.title)}">${text}</a>`;
    };
  }

  #entry(work: Work): Html {
    const names = new Intl.ListFormat('en-GB').format(peopleOf(work).map(fullName));
    const title = plain(work.title).replace(/([^.?!])$/, '$1.');
    const container = plain(work['container-title']);
    const source = [
      container && markup`<cite>${container}</cite>`,
      `${work.volume ?? ''}${work.issue ? `(${work.issue})` : ''}`,
      work.page && String(work.page).replace(/-+/, '–'),
      !container && (GENRES.get(work.genre) ?? plain(work.genre)),
      !container && plain(work.publisher),
    ].filter(Boolean);
    const address = work.DOI ? `https://doi.org/${work.DOI.replace(/^https?:\/\/(dx\.)?doi\.org\//, '')}` : work.URL;
    const parts = [
      `${names} (${this.#year(work)}).`.trim(),
      container ? title : markup`<cite>${title}</cite>`,
      source.length > 0 && markup`${joined(source, ', ')}${source.length === 1 && container.endsWith('.') ? '' : '.'}`,
      address && /^https?:/.test(address) && markup`<a href="${address}">${address.replace(/^https?:\/\//, '')}</a>`,
    ];
    return markup`<li id="ref-${work['citation-key']}">${joined(parts.filter(Boolean), ' ')}</li>`;
  }

  entries(): Html[] {
    return [...this.#cited].sort((a, b) => labelOf(a).localeCompare(labelOf(b), 'en')).map((work) => this.#entry(work));
  }
}
