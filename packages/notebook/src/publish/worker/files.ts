// Enough of node:fs to read the text of an embedded file.
import type { Data } from '../payload.js';
import { Unavailable } from './unavailable.js';

export function fileModules({ files }: Data): [string, Record<string, unknown>][] {
  function readFileSync(path: string, options?: string | { encoding?: string }): string {
    const name = String(path).replace(/^\.\//, '');
    if (!Object.hasOwn(files, name)) throw new Unavailable(`the file ${name} is not in the page.`);
    const encoding = typeof options === 'string' ? options : options?.encoding;
    if (!/^utf-?8$/i.test(encoding ?? '')) throw new Unavailable("reading a file other than as 'utf8' needs Node.");
    const bytes = Uint8Array.from(atob(files[name]), (character) => character.charCodeAt(0));
    return new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
  }
  const only = (name: string, functions: Record<string, unknown>): Record<string, unknown> =>
    new Proxy(functions, {
      get(_, key: string, module) {
        if (key === 'default') return module;
        if (key in functions || key === 'then') return functions[key];
        throw new Unavailable(`${String(key)} of '${name}' needs Node.`);
      },
    });
  const promises = only('node:fs/promises', { readFile: async (...args: [string]) => readFileSync(...args) });
  const fs = only('node:fs', { readFileSync, promises });
  return ['', 'node:'].flatMap((prefix): [string, Record<string, unknown>][] => [
    [`${prefix}fs`, fs],
    [`${prefix}fs/promises`, promises],
  ]);
}
