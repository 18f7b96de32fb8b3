// tslab compiles and runs the cells. These are its internals, which is why its version is pinned.
import Module, { createRequire } from 'node:module';
import type * as Converter from 'tslab/dist/converter.js';
import type * as Executor from 'tslab/dist/executor.js';
import type * as Jupyter from 'tslab/dist/jupyter.js';
import { checkpoint, Interrupted } from '@bochner/numerics';
import { requireFromRoot } from '../installation.js';
import { COMPILER_FILE, ts } from './compile/compiler.js';
import { Declarations } from './compile/declarations.js';
import { helpAt } from './compile/help.js';
import { KnownTypes } from './compile/known-types.js';
import { watchMode } from './compile/programs.js';
import { afterCompiling, beforeCompiling, type Runtime, withoutEmptying } from './compile/rewriting.js';

const require = createRequire(import.meta.url);

/** Cells in any folder get the kernel's own Bochner, since only that copy shows progress and hears interrupts. */
function resolveBochnerEverywhere(): void {
  const loader = Module as unknown as { _resolveFilename(request: string, ...rest: unknown[]): string };
  const own = new Map(
    Object.keys(requireFromRoot('./package.json').exports)
      .map((entry) => `bochner${entry.slice(1)}`)
      .map((name) => [name, requireFromRoot.resolve(name)]),
  );
  const resolve = loader._resolveFilename.bind(loader);
  loader._resolveFilename = (request, ...rest) => own.get(request) ?? resolve(request, ...rest);
}

/** How a cell ended: with the value of its last expression, or with what tslab reported. */
export interface Outcome {
  value: unknown;
  /** What the cell threw, or the format and fields of each compiler error. */
  errors: unknown[][];
}

/** The cell that is running. */
interface Running {
  errors: unknown[][];
  converted?: Converter.ConvertResult;
  /** The names that it declares, and has not yet reached. */
  unassigned: Set<string>;
}

export class Tslab {
  readonly editor: Pick<Jupyter.JupyterHandlerImpl, 'handleComplete' | 'handleInspect' | 'handleIsComplete'>;
  readonly variables: Runtime['exports'] = {};
  readonly #declarations = new Declarations();
  readonly #known = new KnownTypes();
  readonly #converter: Converter.Converter;
  readonly #executor: Executor.Executor;
  #running: Running = { errors: [], unassigned: new Set() };

  // tslab's own store of variables is a proxy, which makes a loop over them a hundred times slower.
  readonly #runtime: Runtime = {
    exports: this.variables,
    assigned: (names) => names.forEach((name) => this.#running.unassigned.delete(name)),
    checkpoint,
    interrupts: 0,
    resume: (interrupts, value) => {
      if (interrupts !== this.#runtime.interrupts) throw new Interrupted();
      return value;
    },
  };

  constructor(display: (content: object, update: boolean) => void) {
    const finishCell = (javascript: string): string => {
      const { code, names } = afterCompiling(javascript);
      this.#running.unassigned = new Set(names);
      return code;
    };
    require.cache[COMPILER_FILE]!.exports = {
      ...ts,
      ...watchMode(this.#known, finishCell),
      getQuickInfoAtPosition: helpAt,
    };
    const { createConverter }: typeof Converter = require('tslab/dist/converter.js');
    const { createExecutor }: typeof Executor = require('tslab/dist/executor.js');
    const jupyter: typeof Jupyter = require('tslab/dist/jupyter.js');
    resolveBochnerEverywhere();

    const converter = (this.#converter = createConverter());
    const node: Converter.Converter = {
      ...converter,
      convert: (_, code) => this.#convert(code),
      inspect: (_, code, position) => this.#inspect(code, position),
      complete: (_, code, position) => {
        this.#known.includeNode();
        return converter.complete(this.#declarations.all(), code, position);
      },
      addModule: (...module) => {
        this.#known.includeNode();
        return converter.addModule(...module);
      },
    };
    // Reading the library's declarations now makes the first cell quick.
    converter.convert('', '');
    this.#executor = createExecutor(
      process.cwd(),
      { node, browser: node, close: converter.close },
      { log() {}, error: (...report) => this.#running.errors.push(report) },
    );
    const holder = globalThis as unknown as { __tslab__: object };
    holder.__tslab__ = Object.assign(this.#runtime, { ...holder.__tslab__, exports: this.variables });
    jupyter.lastWriteDisplayData = display;
    this.editor = new jupyter.JupyterHandlerImpl(this.#executor, false);
  }

  #convert(code: string): Converter.ConvertResult {
    const earlier = this.#declarations.neededBy(code);
    const rewritten = beforeCompiling(code);
    const converted = this.#converter.convert(earlier, rewritten);
    if (converted.diagnostics.length > 0) {
      if (this.#known.includeNode()) return this.#convert(code);
      // Errors must point into the code as it was typed.
      const { diagnostics } = rewritten === code ? converted : this.#converter.convert(earlier, code);
      return diagnostics.length > 0 ? { diagnostics } : converted;
    }
    this.#running.converted = converted;
    return {
      ...converted,
      // A cell that was interrupted while it compiled must not start.
      output: `__tslab__.checkpoint(); ${withoutEmptying(converted.output!)}`,
      hasToplevelAwait: converted.hasToplevelAwait || /\bfor await\b/.test(converted.output!),
    };
  }

  #inspect(code: string, position: number): ReturnType<Converter.Converter['inspect']> {
    this.#known.includeComments('libraries');
    const info = this.#converter.inspect(this.#declarations.neededBy(code), code, position);
    if (info?.documentation?.length) return info;
    const added = [this.#known.includeNode(), this.#known.includeComments('standard')];
    return added.includes(true) ? this.#inspect(code, position) : info;
  }

  /** `finish` must follow, also if this never settles. */
  async execute(code: string): Promise<Outcome> {
    const running: Running = (this.#running = { errors: [], unassigned: new Set() });
    await this.#executor.execute(code);
    const last = running.converted?.lastExpressionVar;
    const value = last && this.variables[last];
    if (last) this.variables[last] = undefined;
    return { value, errors: running.errors };
  }

  /** Makes known to later cells what this one has declared so far. */
  finish(): void {
    const { converted, unassigned } = this.#running;
    if (converted?.declOutput) this.#declarations.add(converted.declOutput, unassigned);
    this.#running = { errors: [], unassigned: new Set() };
  }

  /** Gives up on the code that is awaiting something. */
  interrupt(): void {
    this.#runtime.interrupts++;
    this.#executor.interrupt();
  }
}
