// MathJax, as in Jupyter. Its SVG needs neither fonts nor scripts.
import { liteAdaptor } from 'mathjax-full/js/adaptors/liteAdaptor.js';
import { HTMLMathItem } from 'mathjax-full/js/handlers/html/HTMLMathItem.js';
import { RegisterHTMLHandler } from 'mathjax-full/js/handlers/html.js';
import { TeX } from 'mathjax-full/js/input/tex.js';
import { AllPackages } from 'mathjax-full/js/input/tex/AllPackages.js';
import { mathjax } from 'mathjax-full/js/mathjax.js';
import { SVG } from 'mathjax-full/js/output/svg.js';
import { SafeHandler } from 'mathjax-full/js/ui/safe/SafeHandler.js';
import { Html, markup } from './html.js';

// These would write links and styles, hide mistakes, or redefine standard commands.
const LEFT_OUT = ['html', 'action', 'noerrors', 'noundefined', 'bussproofs'];
const NUMBERED = /\\begin\{(?:equation|align|alignat|flalign|gather|multline|eqnarray)\*?\}|\\tag\b/;
// MathJax's time grows with the square of the length, and its memory with the number of columns.
const LONGEST_FORMULA = 10_000;
const MANY_COLUMNS = /align(?:ed)?at\*?\}\s*(?:\[.\]\s*)?\{\s*\d{4}/;

const adaptor = liteAdaptor();
SafeHandler(RegisterHTMLHandler(adaptor));

/** The formulas of one page, which share their macros, their labels and their glyphs. */
export class Mathematics {
  readonly #input: TeX<unknown, unknown, unknown>;
  readonly #output = new SVG({ fontCache: 'global' });
  readonly #document: ReturnType<typeof mathjax.document>;
  readonly #log: (line: string) => void;

  constructor(log: (line: string) => void) {
    this.#log = log;
    this.#input = new TeX({ packages: AllPackages.filter((name) => !LEFT_OUT.includes(name)), tags: 'ams' });
    this.#document = mathjax.document('', {
      InputJax: this.#input,
      OutputJax: this.#output,
      safeOptions: { idPattern: /^mjx-eqn:/ },
    });
  }

  #mistake(tex: string, reason: unknown): Html {
    this.#log(`warning: ${reason}, in ${tex.trim().replace(/\s+/g, ' ').slice(0, 60)}`);
    return markup`<code class="mistake">${tex}</code>`;
  }

  /** Notes a formula. It can be written after `finish`, since it may refer to a later one. */
  add(tex: string, isDisplay: boolean): () => Html {
    if (tex.length > LONGEST_FORMULA || MANY_COLUMNS.test(tex))
      return () => this.#mistake(tex, 'The formula is too large to typeset');
    const needsNumber = isDisplay && /\\label\b/.test(tex) && !NUMBERED.test(tex);
    const item = new HTMLMathItem(needsNumber ? `\\begin{equation}${tex}\\end{equation}` : tex, this.#input, isDisplay);
    item.setMetrics(16, 8, 640, 1e6, 1);
    this.#document.math.push(item);
    return () => {
      const svg = adaptor.innerHTML(item.typesetRoot as never);
      let mistake: unknown;
      item.root.walkTree((node) => {
        const { kind, attributes } = node as typeof item.root;
        if (kind === 'merror') mistake = attributes.get('data-mjx-error');
        if (kind === 'mrow' && attributes.get('href') === '#') mistake = 'No equation has this label';
      });
      if (mistake) return this.#mistake(tex, mistake);
      const label = /^\\(eq)?ref\{[^}]*\}$/.test(tex) ? undefined : markup` role="math" aria-label="${tex.trim()}"`;
      return markup`<span class="math${isDisplay && ' display'}"${label}>${new Html(svg)}</span>`;
    };
  }

  /** Typesets every formula, and gives the glyphs that they share. */
  finish(): Html {
    if (Array.from(this.#document.math).length === 0) return markup``;
    this.#document.compile().typeset();
    return new Html(adaptor.outerHTML(this.#output.pageElements(this.#document) as never));
  }
}
