// Runs cells, and keeps the variables that they share.
import { type CellCode, functionBody, readCell } from '../cell-code.js';
import { setBy } from '../effects.js';
import type { PageCell } from '../payload.js';
import type { Require } from './library.js';
import { lacking, Unavailable } from './unavailable.js';

const AsyncFunction = (async () => {}).constructor as FunctionConstructor;
const NODE_GLOBALS = ['process', 'Buffer', '__dirname', '__filename', 'setImmediate'];

export class Cells {
  readonly #require: Require;
  readonly #shared: Record<string, unknown> = Object.create(null);
  /** The code of each cell up to the one that runs. A removed cell leaves a hole. */
  readonly #codes: CellCode[] = [];
  /** The variables as they stood before each cell. */
  readonly #before: PropertyDescriptorMap[] = [];

  constructor(require: Require) {
    this.#require = require;
    for (const name of NODE_GLOBALS) this.#define(name, lacking(`${name} needs Node.`));
    this.#define('fetch', lacking('it needs the network.'));
    Object.assign(this.#shared, { require, global: globalThis });
    this.#before[0] = Object.getOwnPropertyDescriptors(this.#shared);
  }

  /** Assigning replaces the accessor with a plain value. */
  #define(name: string, { get }: PropertyDescriptor): void {
    const open = { configurable: true, enumerable: true };
    const set = (value: unknown): void =>
      void Object.defineProperty(this.#shared, name, { ...open, writable: true, value });
    Object.defineProperty(this.#shared, name, { ...open, get, set });
  }

  #share(variables: object): void {
    for (const [name, property] of Object.entries(Object.getOwnPropertyDescriptors(variables)))
      this.#define(name, property);
  }

  /** An import is looked up when it is used, so a cell can run if it does not use what is lacking. */
  #importsOf({ imports }: CellCode): object {
    const bound = {};
    for (const { module, name, local } of imports) {
      const get = (): unknown => (name ? this.#require(module)[name] : this.#require(module));
      if (!local) get();
      else Object.defineProperty(bound, local, { get, enumerable: true });
    }
    return bound;
  }

  async #execute(code: CellCode): Promise<[unknown]> {
    const imports = this.#importsOf(code);
    this.#share(imports);
    const body = functionBody(code, (name) => name in this.#shared);
    const [value] =
      (await new AsyncFunction('$shared', '$imports', '$import', '$share', body)(
        this.#shared,
        imports,
        async (specifier: string) => this.#require(specifier),
        (variables: object) => this.#share(variables),
      )) ?? [];
    if (Unavailable.first) throw Unavailable.first;
    return [value];
  }

  /** The variables that can be read, with their values. */
  get variables(): Record<string, unknown> {
    const readable = Object.keys(this.#shared).flatMap((name) => {
      try {
        return [[name, this.#shared[name]]];
      } catch {
        return [];
      }
    });
    return Object.fromEntries(readable);
  }

  /** Gives the cell's last expression in a list, which keeps a promise from being awaited. */
  async run(index: number, cell: PageCell): Promise<[unknown]> {
    for (const name of Object.keys(this.#shared)) delete this.#shared[name];
    Object.defineProperties(this.#shared, this.#before[index]);
    Unavailable.first = undefined;
    this.#codes.length = index;
    try {
      if ('source' in cell) return await this.#execute((this.#codes[index] = readCell(cell.source)));
      for (const name of cell.sets) this.#define(name, lacking(`${name} comes from a cell that the author removed.`));
      return [undefined];
    } catch (error) {
      const reason = Unavailable.first as Unavailable | undefined;
      if (!reason) throw error;
      const cause = reason.message.replace(/^.* comes from an earlier cell, where /, '');
      for (const name of setBy(this.#codes.flat()))
        this.#define(name, lacking(`${name} comes from an earlier cell, where ${cause}`));
      throw reason;
    } finally {
      this.#before[index + 1] = Object.getOwnPropertyDescriptors(this.#shared);
    }
  }
}
