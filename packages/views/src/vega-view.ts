import { type Loader, parse, View, type ViewOptions } from 'vega';
import { expressionInterpreter } from 'vega-interpreter';
import { compile, type TopLevelSpec } from 'vega-lite';
import type { Spec } from './specs/style.js';

const refuse = (): Promise<never> => Promise.reject(new Error('Figures load nothing.'));
const NO_LOADING: Loader = { load: refuse, sanitize: refuse, http: refuse, file: refuse };

/** A Vega view that interprets its expressions instead of compiling them, and can fetch nothing. */
export function createView(spec: Spec, options: ViewOptions): View {
  const runtime = parse(compile(spec as unknown as TopLevelSpec).spec, undefined, { ast: true });
  return new View(runtime, { ...options, expr: expressionInterpreter, loader: NO_LOADING });
}
