// The declarations that the compiler has read. Most cells need half of them, so the rest wait until they are missed.
import type TypeScript from '@tslab/typescript-for-tslab';
import { LIBRARY_TYPES, ts } from './compiler.js';

const copyingMethods = (element: string, list: string): string => `{
  toSorted(compare?: (a: ${element}, b: ${element}) => number): ${list};
  toReversed(): ${list};
  with(index: number, value: ${element}): ${list};
}`;

/** Methods that every supported Node has, and that this compiler is too old to know. */
const NEWER_TYPES = `
interface Array<T> ${copyingMethods('T', 'T[]')}
interface Array<T> { toSpliced(start: number, count?: number, ...items: T[]): T[] }
interface ReadonlyArray<T> ${copyingMethods('T', 'T[]')}
${['Float64Array', 'Float32Array', 'Int32Array'].map((name) => `interface ${name} ${copyingMethods('number', name)}`).join('\n')}`;

/** All that most cells use of Node. */
const CONSOLE_TYPES = `
interface Console { log(message?: any, ...optionalParams: any[]): void }
declare var console: Console;`;

const [NEWER_FILE, CONSOLE_FILE] = ['/bochner-newer-types.d.ts', '/bochner-console.d.ts'];
const BUILT_IN: Partial<Record<string, string>> = { [NEWER_FILE]: NEWER_TYPES, [CONSOLE_FILE]: CONSOLE_TYPES };
const DOC_COMMENT = /^[ \t]*\/\*\*[^]*?\*\//gm;

type Origin = 'standard' | 'libraries';

const originOf = (name: string): Origin =>
  /node_modules\/@(types\/node|tslab)\//.test(name) ? 'standard' : 'libraries';

export class KnownTypes {
  /** Whether Node's modules and globals are declared. */
  hasNode = false;
  readonly #files = new Map<string, TypeScript.SourceFile>();
  // Comments take longer to parse than what they describe, and only help shows them.
  readonly #commented = new Set<Origin>();

  roots(): string[] {
    return [NEWER_FILE, LIBRARY_TYPES, ...(this.hasNode ? [] : [CONSOLE_FILE])];
  }

  fileAt(name: string, read: (name: string) => string | undefined): TypeScript.SourceFile | undefined {
    const text = this.#files.has(name) ? undefined : (BUILT_IN[name] ?? read(name));
    if (text !== undefined) {
      const kept = this.#commented.has(originOf(name)) ? text : text.replace(DOC_COMMENT, '');
      this.#files.set(name, ts.createSourceFile(name, kept, ts.ScriptTarget.Latest));
    }
    return this.#files.get(name);
  }

  /** From now on these declarations are read with their comments. False if they were already. */
  includeComments(origin: Origin): boolean {
    if (this.#commented.has(origin)) return false;
    for (const name of this.#files.keys()) if (originOf(name) === origin) this.#files.delete(name);
    this.#commented.add(origin);
    return true;
  }

  /** Declares Node from now on. False if it was already. */
  includeNode(): boolean {
    return !this.hasNode && (this.hasNode = true);
  }
}
