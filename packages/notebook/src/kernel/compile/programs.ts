// tslab drives the compiler's watch mode, which builds two programs for each cell and polls hundreds of files. This
// stands in for the parts of it that tslab calls, and builds one program, when it is first asked for.
import { dirname } from 'node:path';
import type TypeScript from '@tslab/typescript-for-tslab';
import { cellOptions, LIBRARY_TYPES, ts } from './compiler.js';
import type { KnownTypes } from './known-types.js';

type SourceFile = TypeScript.SourceFile;
type Builder = Pick<TypeScript.BuilderProgram, 'getProgram' | 'getSourceFile' | 'getAllDependencies' | 'emit'>;

interface Setup {
  /** The declarations of earlier cells, the cell, and any cells that are modules. Only `system` can read them. */
  roots: string[];
  options: TypeScript.CompilerOptions;
  system: Required<TypeScript.System>;
  afterProgramCreate(builder: Builder): void;
}

interface Internals {
  bindSourceFile(file: SourceFile, options: TypeScript.CompilerOptions): void;
  resolvedModules?: { forEach(visit: (resolution: TypeScript.ResolvedModuleWithFailedLookupLocations) => void): void };
}

/** How to tell tslab that a file of the user's has changed, so that it loads it again. */
const notifiers = new Map<string, TypeScript.FileWatcherCallback>();

/** The libraries' declarations are read once. The user's own files are read again for each cell. */
function cachingHost(
  { roots: [earlier, cell], options, system }: Setup,
  known: KnownTypes,
): TypeScript.CompilerHost & { renew(): void } {
  const files = new Map<string, SourceFile>();
  const isFixed = (name: string): boolean => name.endsWith('.d.ts') && name !== earlier;
  const resolutions = ts.createModuleResolutionCache(system.getCurrentDirectory(), (name) => name, options);
  function resolve(name: string, from: string): TypeScript.ResolvedModuleWithFailedLookupLocations {
    const found = ts.resolveModuleName(name, from, options, host, isFixed(from) ? resolutions : undefined);
    // The type of an earlier variable may be named by a package that only Bochner can see.
    return !found.resolvedModule && from === earlier ? resolve(name, LIBRARY_TYPES) : found;
  }
  const host: ReturnType<typeof cachingHost> = {
    ...ts.createCompilerHost(options),
    getCurrentDirectory: system.getCurrentDirectory,
    getCanonicalFileName: (name) => name,
    useCaseSensitiveFileNames: () => true,
    readFile: system.readFile,
    fileExists: system.fileExists,
    directoryExists: system.directoryExists,
    getDefaultLibLocation: () => dirname(ts.getDefaultLibFilePath(options)),
    hasInvalidatedResolutions: (name) => !isFixed(name),
    resolveModuleNameLiterals: (literals, from) => literals.map(({ text }) => resolve(text, from)),
    getSourceFile(name) {
      if (isFixed(name)) return known.fileAt(name, system.readFile);
      const text = files.has(name) ? undefined : host.readFile(name);
      if (text !== undefined) {
        files.set(name, ts.createSourceFile(name, text, options.target!));
        if (name !== earlier && name !== cell) system.watchFile(name, () => {});
      }
      return files.get(name);
    },
    renew() {
      // tslab alters the trees of these two.
      for (const name of [earlier, cell]) files.delete(name);
      const own = [...files.values()];
      if (own.every(({ fileName, text }) => host.readFile(fileName) === text)) return;
      // One that imports the changed file must be loaded again too.
      for (const { fileName } of own) {
        files.delete(fileName);
        notifiers.get(fileName)?.(fileName, ts.FileWatcherEventKind.Changed);
      }
    },
  };
  return host;
}

/** The file, and the user's own files that it imports at any depth. */
function ownImports(program: TypeScript.Program, start: SourceFile): string[] {
  const found = new Set([start]);
  for (const file of found) {
    (file as Partial<Internals>).resolvedModules?.forEach(({ resolvedModule }) => {
      const imported = resolvedModule && program.getSourceFile(resolvedModule.resolvedFileName);
      if (imported && !imported.isDeclarationFile) found.add(imported);
    });
  }
  return Array.from(found, ({ fileName }) => fileName);
}

function watch(setup: Setup, known: KnownTypes, finishCell: (javascript: string) => string): object {
  const { system } = setup;
  const host = cachingHost(setup, known);
  let latest: TypeScript.Program | undefined;
  let timer: unknown;

  function renew(): void {
    timer = undefined;
    host.renew();
    const rootNames = [...known.roots(), ...setup.roots];
    const options = { ...setup.options, types: known.hasNode ? ['node'] : [] };
    let program: TypeScript.Program | undefined;
    const getProgram = (): TypeScript.Program =>
      (program ??= latest = ts.createProgram({ rootNames, options, host, oldProgram: latest }));
    setup.afterProgramCreate({
      getProgram,
      getSourceFile(name) {
        const file = host.getSourceFile(name, options.target!)!;
        (ts as unknown as Internals).bindSourceFile(file, options);
        return file;
      },
      getAllDependencies: (file) => ownImports(getProgram(), file),
      emit(file, write, ...rest) {
        const isCell = file?.fileName === setup.roots[1];
        return getProgram().emit(
          file,
          (name, text) => write!(name, isCell && name.endsWith('.js') ? finishCell(text) : text, false),
          ...rest,
        );
      },
    });
  }

  // tslab announces a change, and then fires the timer itself.
  const schedule = (): void => void (timer ??= system.setTimeout(renew, 0));
  for (const root of setup.roots) system.watchFile(root, schedule);
  renew();
  return {
    close() {},
    updateRootFileNames(roots: string[]) {
      setup.roots = roots;
      schedule();
    },
  };
}

/** What replaces the watch mode in the compiler that tslab sees. `finishCell` rewrites a cell's compiled module. */
export function watchMode(known: KnownTypes, finishCell: (javascript: string) => string): object {
  const watchFile: TypeScript.System['watchFile'] = (name, notify) => {
    notifiers.set(name, notify);
    return { close() {} };
  };
  return {
    sys: { ...ts.sys, watchFile },
    createWatchCompilerHost: (roots: string[], options: TypeScript.CompilerOptions, system: TypeScript.System) => ({
      roots,
      options: { ...options, ...cellOptions() },
      system,
    }),
    createWatchProgram: (setup: Setup) => watch(setup, known, finishCell),
  };
}
