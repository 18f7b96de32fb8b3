import * as vega from 'vega';
import { type Loader, parse, type Spec as VegaSpec, View, type ViewOptions } from 'vega';
import { expressionInterpreter } from 'vega-interpreter';
import { compile, type TopLevelSpec } from 'vega-lite';
import type { Figure } from './figure.js';
import { Bindings, PNG_PREFIX } from './specs/bindings.js';
import { toVegaLite } from './specs/index.js';
import type { Look, Spec } from './specs/style.js';
import { SvgBindings } from './specs/svg-bindings.js';

// With no canvas to measure text on, Vega guesses letters a third wider than they are, which spreads legends apart.
const LETTER_WIDTH = 0.58;
if (typeof document === 'undefined')
  (vega as unknown as { textMetrics: { width: unknown } }).textMetrics.width = (
    { fontSize = 11, limit }: { fontSize?: number; limit?: number },
    text: unknown,
  ): number => Math.min(limit || Infinity, LETTER_WIDTH * fontSize * String(text ?? '').length);

const refuse = (): Promise<never> => Promise.reject(new Error('Figures load nothing.'));

/** The only addresses in a spec are those of the pictures that were made for it. */
const NO_LOADING: Loader = {
  load: refuse,
  http: refuse,
  file: refuse,
  sanitize: (href) => (href.startsWith(PNG_PREFIX) ? Promise.resolve({ href }) : refuse()),
};

export function toVega(spec: Spec): VegaSpec {
  return compile(spec as unknown as TopLevelSpec).spec as VegaSpec;
}

/** A Vega view that interprets its expressions instead of compiling them, and can fetch nothing. */
export function createView(spec: VegaSpec, options: ViewOptions): View {
  return new View(parse(spec, undefined, { ast: true }), {
    ...options,
    expr: expressionInterpreter,
    loader: NO_LOADING,
  });
}

/** Renders the figure once, in no page. */
export function renderStill<Image>(
  figure: Figure,
  look: Look,
  render: (view: View) => Promise<Image>,
  bind = new Bindings(),
): Promise<Image> {
  const view = createView(toVega(toVegaLite(figure, { ...look, still: true }, bind)), { renderer: 'none' });
  return render(view).finally(() => view.finalize());
}

export async function renderSvg(figure: Figure, look: Look = {}): Promise<string> {
  const bind = new SvgBindings();
  return bind.complete(await renderStill(figure, look, (view) => view.toSVG(), bind));
}
