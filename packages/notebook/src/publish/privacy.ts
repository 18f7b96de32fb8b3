// Keeps the paths, tokens and environment of the author's machine out of a page.
import { existsSync } from 'node:fs';
import { homedir, hostname, tmpdir } from 'node:os';
import { basename, dirname, sep } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { installation } from '../installation.js';

const HIDDEN = '[hidden]';
const SECRET_NAME =
  /token(?!s|i[sz])|secret|passw|passphrase|credential|(?:^|_|api|access|private)key(?!word|board|map)|(?:^|_)(?:auth|pass|pat)$/i;
const ASSIGNED_TEXT = /(?<![\w$])([\w$]+)['"]?\s*(?::\s*string\s*)?[:=]\s*(['"`])([^\s'"`$]{8,})\2/g;
const TOKENS = new RegExp(
  [
    /\b(?:gh[pousr]_|github_pat_|glpat-|hf_|npm_|sk-|[sr]k_live_|xox[abprs]-|AIza)(?=[\w-]{0,80}[A-Z\d])[\w-]{20,}/,
    /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/,
    /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+/,
    /-----BEGIN [A-Z ]*PRIVATE KEY-----[^]*?(?:-----END [A-Z ]*-----|$)/,
    /(?<=\bBearer )[\w.~+/=-]{16,}/,
    /(?<=[?&](?:\w{1,20}_)?(?:token|key|apikey|secret|password|sig)=)[\w.~%+-]{8,}/,
    /(?<=:\/\/)[^\s/:@'"`$]+:[^\s/@'"`$]+(?=@)/,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'g',
);

const NAME = String.raw`[^\s/\\'"\x60<>|:*?,;()[\]{}]+`;
// A folder's name may hold spaces. The last name may not, or the path would swallow the sentence.
const NAMES = String.raw`(?:${NAME}(?: ${NAME}){0,3}[/\\]{1,2}(?=${NAME}))*${NAME}`;
const PATH = new RegExp(String.raw`(?:file://|(?<![\p{L}\d_./)\]}<~…*$\\-]))(?:/|/?[A-Z]:(?:\\{1,2}|/))${NAMES}`, 'gu');
// A regular expression such as /home/g is no home.
const HOME = /^(?:\/home|\/Users|\/?[A-Z]:[/\\]+Users)[/\\]+(?![gimsuy]{1,2}\b)[^/\\]+/;
const COMMON_NAMES = new Set(['root', 'user', 'admin', 'node', 'test', 'localhost', 'true', 'false', 'none']);
const ASKS_MACHINE = /\b(?:hostname|userInfo|child_process)\b/;
const PACKED_NUMBERS = /^[\w+/]{64,}=*$/;

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** Matches any of `values`, also as it stands in a URL or a string literal, between these assertions. */
function anyOf(values: string[], before = '', after = ''): RegExp {
  const spellings = values
    .map((value) => Buffer.from(value).toString())
    .flatMap((value) => [value, encodeURI(value), encodeURIComponent(value), JSON.stringify(value).slice(1, -1)]);
  const longestFirst = [...new Set(spellings)].sort((a, b) => b.length - a.length);
  return new RegExp(values.length > 0 ? `${before}(?:${longestFirst.map(escaped).join('|')})${after}` : '(?!)', 'g');
}

type Kind = 'path' | 'token' | 'environment value';

export interface Setting {
  /** The notebook's folder. */
  folder: string;
  /** Every variable of the environment in which it ran. */
  environment: [name: string, value: string][];
  /** All its code, removed cells too. */
  code: string;
  /** All that the author wrote for readers. A word that stands there is no secret. */
  published: string;
}

/** Replaces private values in text, and counts them. */
export class Privacy {
  readonly #counts = new Map<Kind, number>();
  readonly #published: string;
  readonly #secrets: RegExp;
  readonly #values: RegExp;
  readonly #listings: RegExp;
  readonly #inFolder: RegExp;
  readonly #folders: RegExp;

  constructor({ folder, environment, code, published }: Setting) {
    this.#published = published;
    const assigned = Array.from(code.matchAll(ASSIGNED_TEXT), ([, name, , value]) => [name, value]);
    const secrets = [...environment, ...assigned].filter(
      ([name, value]) => SECRET_NAME.test(name) && value.length >= 6 && !/^\d{1,11}$/.test(value),
    );
    this.#secrets = anyOf(secrets.map(([, value]) => value));

    const words = new Set(code.match(/\w+/g));
    const readsAll = /\bprocess\.env\b(?!\s*\??\.\w|\[['"])/.test(code);
    const distinctive = (value: string): boolean => value.length >= 8 && !/^[a-z]+$|^[\d.]+$/i.test(value);
    const values = environment
      .filter(([name, value]) => words.has(name) || distinctive(value) || (readsAll && /[a-z]/i.test(value)))
      .map(([, value]) => value.trim())
      .concat([hostname(), basename(homedir())].filter((name) => distinctive(name) || ASKS_MACHINE.test(code)))
      .filter((value) => value.length >= 3 && !COMMON_NAMES.has(value) && !this.isPublished(value));
    // A value that is a path is treated as any other path, which keeps the name of its file.
    const plain = values.filter((value) => !/^\/[^:]+$/.test(value) || !existsSync(value));
    this.#values = anyOf(plain, String.raw`(?<![\w])(?<!\d\.)`, String.raw`(?!\w|\.\d)`);
    const listed = environment.map(
      ([name, value]) => `(?<=\\b${escaped(name)}(?:=|"?: ?['"]))${escaped(value || '\0')}(?=['"]|$)`,
    );
    this.#listings = new RegExp(listed.join('|') || '(?!)', 'gm');

    const start = String.raw`(?:file://|(?<![\w./~…-]))`;
    const isDeep = (path: string): boolean => path.split(sep).length > 2;
    const known = [folder, process.cwd(), tmpdir(), installation.root].filter(isDeep);
    this.#inFolder = anyOf([folder].filter(isDeep), start, String.raw`[/\\]{1,2}(?=\w)`);
    this.#folders = anyOf(
      [...known, homedir()].filter((path) => path.length > 1),
      start,
      String.raw`(?![\w/\\-]|\.\w)`,
    );
  }

  /** What has been hidden since the last call, in words. */
  takeTally(): string {
    const tally = Array.from(this.#counts, ([kind, count]) => `${count} ${kind}${count > 1 ? 's' : ''}`).join(', ');
    this.#counts.clear();
    return tally;
  }

  isPublished(text: string): boolean {
    return this.#published.includes(text);
  }

  #count(kind: Kind): void {
    this.#counts.set(kind, (this.#counts.get(kind) ?? 0) + 1);
  }

  #hide(text: string, pattern: RegExp, kind: Kind, replacement = HIDDEN): string {
    return text.replace(pattern, () => (this.#count(kind), replacement));
  }

  /** Cuts each absolute path to its last name. It is one if its first `depth` names exist here. */
  #shorten(text: string, depth: number): string {
    return text.replace(PATH, (match) => {
      const words = match.replace(/^file:\/\//, '').split(' ');
      let length = words.length;
      while (length > 1 && !existsSync(dirname(words.slice(0, length).join(' ')))) length--;
      const path = words.slice(0, length).join(' ');
      const rest = this.#shorten(['', ...words.slice(length)].join(' '), depth);
      const names = path.split(/[/\\]+/);
      const home = HOME.exec(path)?.[0];
      const exists = names.length > 2 && existsSync(names.slice(0, depth + 1).join('/'));
      if (!exists && !home && !match.startsWith('file:')) return path + rest;
      this.#count('path');
      return (path === home ? '…' : `…/${names.at(-1)}`) + rest;
    });
  }

  #hidePaths(text: string, depth: number): string {
    return this.#shorten(this.#hide(this.#hide(text, this.#inFolder, 'path', ''), this.#folders, 'path', '…'), depth);
  }

  /** For what the author typed, where a regular expression or a quotient must not be taken for a path. */
  source(text: string): string {
    return this.#hidePaths(this.#hide(this.#hide(text, this.#secrets, 'token'), TOKENS, 'token'), 2);
  }

  /** For what a cell gave. */
  output(text: string): string {
    const known = this.#hide(stripVTControlCharacters(text), this.#secrets, 'token');
    const hidden = this.#hide(known, this.#values, 'environment value');
    if (PACKED_NUMBERS.test(hidden)) return hidden;
    const unlisted = this.#hide(hidden, this.#listings, 'environment value');
    return this.#hidePaths(this.#hide(unlisted, TOKENS, 'token'), 1);
  }

  /** A copy of JSON data, with every text and every key in it treated as an output or a source. */
  data<T>(value: T, as: 'output' | 'source' = 'output'): T {
    if (typeof value === 'string') return this[as](value) as T;
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => this.data(item, as)) as T;
    const entries = Object.entries(value).map(([key, item]) => [
      /^[\w$]+$/.test(key) ? this.source(key) : this[as](key),
      this.data(item, as),
    ]);
    return Object.fromEntries(entries);
  }
}
