// The parts of a page that refer to each other: formulas, citations, figures and headings.
import { randomUUID } from 'node:crypto';
import type { Bibliography } from './bibliography.js';
import { Html, joined, markup } from './html.js';
import { type Context, renderLine } from './markdown.js';
import { Mathematics } from './mathematics.js';
import { NO_ADDRESSES, sanitize } from './sanitize.js';

const CITATION = /^([^]*?)(-?)@(\w(?:[\w:./+-]*\w)?)([^]*)$/;
const FIGURE = /^fig[-:]/;
const EQUATION = /^eq[-:]/;

export class CrossReferences implements Context {
  readonly headings: { level: number; id: string; html: Html }[] = [];
  readonly #bibliography: Bibliography;
  readonly #mathematics: Mathematics;
  readonly #log: (line: string) => void;
  readonly #figures: (string | undefined)[] = [];
  readonly #idCounts = new Map<string, number>();
  readonly #slots: (() => Html)[] = [];
  // No text can name a slot that it has not been given.
  readonly #secret = randomUUID();

  constructor(bibliography: Bibliography, log: (line: string) => void) {
    this.#bibliography = bibliography;
    this.#mathematics = new Mathematics(log);
    this.#log = log;
  }

  #later(write: () => Html): string {
    return `<span data-slot="${this.#secret}-${this.#slots.push(write) - 1}"></span>`;
  }

  slot(html: Html): string {
    return this.#later(() => html);
  }

  math(tex: string, isDisplay: boolean): string {
    return this.#later(this.#mathematics.add(tex, isDisplay));
  }

  /** One line of Markdown, in which tags are text. */
  line(source: string): Html {
    return sanitize(renderLine(source, this), NO_ADDRESSES);
  }

  /** Ids are Jupyter's, so that links within a notebook go on working. */
  heading(level: number, text: string, html: string): string {
    const stem = text.replace(/[`*$]/g, '').trim().replace(/\s/g, '-');
    let [id, count] = [stem, this.#idCounts.get(stem) ?? 1];
    while (this.#idCounts.has(id)) id = `${stem}-${++count}`;
    this.#idCounts.set(id, 1).set(stem, count);
    this.headings.push({ level, id, html: sanitize(html, NO_ADDRESSES) });
    return id;
  }

  caption(text: string, label?: string): string {
    const number = this.#figures.push(label);
    return this.slot(
      markup`<figcaption id="${label ?? `figure-${number}`}"><b>Figure ${number}.</b> ${this.line(text)}</figcaption>`,
    );
  }

  #mistake(what: string, text: string): Html {
    this.#log(`warning: ${what}`);
    return markup`<code class="mistake">${text}</code>`;
  }

  #figure(label: string, word: string): string {
    return this.#later(() => {
      const number = this.#figures.indexOf(label) + 1;
      return number
        ? markup`<a href="#${label}">${word}${number}</a>`
        : this.#mistake(`no figure has the label ${label}`, label);
    });
  }

  #citation(key: string, form: Parameters<Bibliography['cite']>[1]): Html {
    if (FIGURE.test(key)) return new Html(this.#figure(key, 'Figure\u00a0'));
    if (!this.#bibliography.has(key)) return this.#mistake(`the bibliography has no entry ${key}`, `@${key}`);
    return new Html(this.#later(this.#bibliography.cite(key, form)));
  }

  /** Pandoc's `[see @a, p. 3; @b]`. */
  #enclosed(text: string): string | undefined {
    const parts = text.split(';').map((part) => CITATION.exec(part.trim()));
    if (parts.includes(null)) return undefined;
    const citations = parts.map((part) => {
      const [, before, minus, key, after] = part!;
      return markup`${before}${this.#citation(key, minus ? 'year' : 'enclosed')}${after}`;
    });
    return this.slot(markup`(${joined(citations, '; ')})`);
  }

  reference(text: string): string | undefined {
    if (text.startsWith('[')) return this.#enclosed(text.slice(1, -1));
    if (text.startsWith('@')) {
      const key = text.slice(1);
      if (EQUATION.test(key) && !this.#bibliography.has(key))
        return `Equation\u00a0${this.math(`\\eqref{${key}}`, false)}`;
      return FIGURE.test(key) || this.#bibliography.has(key) ? this.slot(this.#citation(key, 'narrative')) : undefined;
    }
    const [, command, note, names] = /^\\(\w+)(?:\[(.*)\])?\{(.*)\}$/.exec(text)!;
    if (command.endsWith('ref')) return FIGURE.test(names) ? this.#figure(names, '') : this.math(text, false);
    const keys = names.split(',').map((key) => key.trim());
    if (command === 'citet')
      return this.slot(
        joined(
          keys.map((key) => this.#citation(key, 'narrative')),
          '; ',
        ),
      );
    return this.#enclosed(`@${keys.join('; @')}${note ? `, ${note}` : ''}`);
  }

  /** Ends the page. Gives the glyphs of its formulas, and the function that fills the slots in its markup. */
  finish(): { glyphs: Html; fill(html: Html): Html } {
    const slot = new RegExp(`<span data-slot="${this.#secret}-(\\d+)"></span>`, 'g');
    const fill = ({ text }: Html): Html => new Html(text.replace(slot, (_, index) => fill(this.#slots[index]()).text));
    return { glyphs: this.#mathematics.finish(), fill };
  }
}
