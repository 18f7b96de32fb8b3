// The TypeScript compiler that tslab brings, and the settings for cells.
import { createRequire } from 'node:module';
import { dirname, join, relative } from 'node:path';
import type TypeScript from '@tslab/typescript-for-tslab';
import { installation, requireFromRoot } from '../../installation.js';

const require = createRequire(import.meta.url);

export const COMPILER_FILE = createRequire(require.resolve('tslab')).resolve('@tslab/typescript-for-tslab');

export const ts: typeof TypeScript = require(COMPILER_FILE);

export function parse(code: string): TypeScript.SourceFile {
  return ts.createSourceFile('cell.ts', code, ts.ScriptTarget.Latest, true);
}

export const LIBRARY_TYPES = join(installation.root, 'dist/index.d.ts');

/** tslab has no setting for compiler options, and its own know neither subpath exports nor where Bochner is. */
export function cellOptions(): TypeScript.CompilerOptions {
  // A variable can be declared only if its type has a name, and no path through node_modules is taken for one. The
  // compiler finds these names only if their paths are relative.
  const dependencies = requireFromRoot.resolve
    .paths('any')!
    .map((folder, depth) => [`bochner-dependencies-${depth}/*`, [join(relative(installation.root, folder), '*')]]);
  return {
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    lib: ['lib.es2023.d.ts'],
    baseUrl: installation.root,
    paths: { bochner: ['dist/index.d.ts'], 'bochner/*': ['dist/*.d.ts'], ...Object.fromEntries(dependencies) },
    typeRoots: [dirname(dirname(require.resolve('@types/node/package.json')))],
  };
}
