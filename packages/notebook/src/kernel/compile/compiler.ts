// The TypeScript compiler that tslab brings, and the settings for cells.
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type TypeScript from '@tslab/typescript-for-tslab';
import { installation, requireFromRoot } from '../../installation.js';

const require = createRequire(import.meta.url);

export const COMPILER_FILE = createRequire(require.resolve('tslab')).resolve('@tslab/typescript-for-tslab');

export const ts: typeof TypeScript = require(COMPILER_FILE);

export function parse(code: string): TypeScript.SourceFile {
  return ts.createSourceFile('cell.ts', code, ts.ScriptTarget.Latest, true);
}

export const LIBRARY_TYPES = join(installation.root, 'dist/index.d.ts');

const copyingMethods = (element: string, list: string): string => `{
  toSorted(compare?: (a: ${element}, b: ${element}) => number): ${list};
  toReversed(): ${list};
  with(index: number, value: ${element}): ${list};
}`;

/** Methods that every supported Node has, and that this compiler is too old to know. */
export const NEWER_TYPES = `
interface Array<T> ${copyingMethods('T', 'T[]')}
interface Array<T> { toSpliced(start: number, count?: number, ...items: T[]): T[] }
interface ReadonlyArray<T> ${copyingMethods('T', 'T[]')}
${['Float64Array', 'Float32Array', 'Int32Array'].map((name) => `interface ${name} ${copyingMethods('number', name)}`).join('\n')}`;

/** tslab has no setting for compiler options, and its own know neither subpath exports nor where Bochner is. */
export function cellOptions(): TypeScript.CompilerOptions {
  const workspaces = Object.keys(requireFromRoot('./package.json').dependencies)
    .filter((name) => name.startsWith('@bochner/'))
    .flatMap((name) => {
      const built = dirname(requireFromRoot.resolve(name));
      return [
        [name, [join(built, 'index.d.ts')]],
        [`${name}/dist/*`, [join(built, '*')]],
      ];
    });
  return {
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    lib: ['lib.es2023.d.ts'],
    baseUrl: process.cwd(),
    paths: {
      bochner: [LIBRARY_TYPES],
      'bochner/*': [join(installation.root, 'dist/*.d.ts')],
      ...Object.fromEntries(workspaces),
    },
    typeRoots: [dirname(dirname(require.resolve('@types/node/package.json')))],
    types: ['node'],
  };
}
