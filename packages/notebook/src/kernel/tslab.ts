// tslab compiles and runs the cells. These are its internals, which is why its version is pinned.
import Module, { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type TypeScript from '@tslab/typescript-for-tslab';
import type * as Converter from 'tslab/dist/converter.js';
import type * as Executor from 'tslab/dist/executor.js';
import type * as Jupyter from 'tslab/dist/jupyter.js';
import { withNames } from '@bochner/views';
import { installation } from '../installation.js';
import { helpAt } from './help.js';
import { spellOutProperties } from './property-names.js';

const require = createRequire(import.meta.url);
const { root } = installation;
const requireFromRoot = createRequire(join(root, 'package.json'));
const COMPILER = createRequire(require.resolve('tslab')).resolve('@tslab/typescript-for-tslab');
const compiler: typeof TypeScript = require(COMPILER);

/** tslab has no setting for compiler options, and its own know neither subpath exports nor where Bochner is. */
function configureCompiler(): void {
  const workspaces = Object.keys(requireFromRoot('./package.json').dependencies).filter((name) =>
    name.startsWith('@bochner/'),
  );
  const paths = {
    bochner: [join(root, 'dist/index.d.ts')],
    'bochner/*': [join(root, 'dist/*.d.ts')],
    ...Object.fromEntries(
      workspaces.flatMap((name) => {
        const built = dirname(requireFromRoot.resolve(name));
        return [
          [name, [join(built, 'index.d.ts')]],
          [`${name}/dist/*`, [join(built, '*')]],
        ];
      }),
    ),
  };
  const typeRoots = [dirname(dirname(require.resolve('@types/node/package.json')))];
  const settings = {
    moduleResolution: compiler.ModuleResolutionKind.Bundler,
    baseUrl: process.cwd(),
    paths,
    typeRoots,
    types: ['node'],
  };
  const createWatchCompilerHost = (
    files: string[],
    options: TypeScript.CompilerOptions,
    ...rest: [TypeScript.System]
  ): unknown => {
    const host = compiler.createWatchCompilerHost(files, { ...options, ...settings }, ...rest);
    // A new file beside the notebook sets a second timer, and tslab allows only one. The next cell does its work anyway.
    const schedule = host.setTimeout!;
    host.setTimeout = (callback, ...more) =>
      callback.name === 'invalidateResolutionsOfFailedLookup' ? undefined : schedule(callback, ...more);
    return host;
  };
  require.cache[COMPILER]!.exports = { ...compiler, createWatchCompilerHost, getQuickInfoAtPosition: helpAt(compiler) };
}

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

export interface Hooks {
  /** A cell has compiled, and is about to run. */
  compiled(): void;
  /** The value of a cell's last expression. */
  log(value: unknown): void;
  /** What a cell threw, or the format and fields of one compiler error. */
  error(...report: unknown[]): void;
  display(content: object, update: boolean): void;
}

export interface Tslab {
  execute(code: string): Promise<boolean>;
  editor: Pick<Jupyter.JupyterHandlerImpl, 'handleComplete' | 'handleInspect' | 'handleIsComplete'>;
  /** Gives up on the cell that is awaiting something. */
  interrupt(): void;
}

export function startTslab(hooks: Hooks): Tslab {
  configureCompiler();
  resolveBochnerEverywhere();
  const { createConverter }: typeof Converter = require('tslab/dist/converter.js');
  const { createExecutor }: typeof Executor = require('tslab/dist/executor.js');
  const jupyter: typeof Jupyter = require('tslab/dist/jupyter.js');
  const converter = createConverter();
  const node: Converter.Converter = {
    ...converter,
    convert(declarations, code) {
      const rewritten = converter.convert(declarations, spellOutProperties(compiler, code));
      // Errors must point into the code as it was typed.
      const converted = rewritten.diagnostics.length > 0 ? converter.convert(declarations, code) : rewritten;
      hooks.compiled();
      return converted;
    },
  };
  // Checking the library's declarations now makes the first cell quick.
  converter.convert('', "import * as bochner from 'bochner';");
  const log = (value: unknown): void => hooks.log(withNames(value, executor.locals));
  const executor: Executor.Executor = createExecutor(
    process.cwd(),
    { node, browser: node, close: converter.close },
    { log, error: hooks.error },
  );
  jupyter.lastWriteDisplayData = hooks.display;
  return {
    execute: executor.execute,
    interrupt: executor.interrupt,
    editor: new jupyter.JupyterHandlerImpl(executor, false),
  };
}
