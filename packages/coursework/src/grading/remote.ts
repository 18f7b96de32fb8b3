// Calls between the process of the tests and that of the student. Data are copied, and a function stays where it was made.
import { randomUUID } from 'node:crypto';
import { types } from 'node:util';
import { NDArray } from '@bochner/numerics';

/** One turn of the conversation. Calls nest, since a student's function may call one that the test gave it. */
export type Turn = { get: string } | { call: string; args: Packed } | { returned: Packed } | { threw: string };

/** JSON, in which all but the plainest values are a pair of a tag and its contents. */
type Packed = unknown;

const TYPED_ARRAYS = new Map(
  [Float64Array, Float32Array, Int32Array, Uint32Array, Int16Array, Uint16Array, Int8Array, Uint8Array].map((type) => [
    type.name,
    type,
  ]),
);

/** An object's own fields, and the methods and getters of its class. */
function fieldsOf(object: object): [string, unknown][] {
  const fields = new Map<string, unknown>(Object.entries(object));
  for (
    let type = Object.getPrototypeOf(object);
    type && type !== Object.prototype;
    type = Object.getPrototypeOf(type)
  ) {
    for (const name of Object.getOwnPropertyNames(type))
      if (name !== 'constructor' && !fields.has(name)) fields.set(name, Reflect.get(object, name));
  }
  return [...fields];
}

export class Remote {
  readonly #exchange: (turn: Turn) => Turn;
  readonly #lookUp?: (name: string) => unknown;
  readonly #lent = new Map<string, (...args: unknown[]) => unknown>();
  readonly #prefix = randomUUID().slice(0, 8);

  /** `exchange` sends a turn and waits for the other side's. Only a side with `lookUp` shows its variables. */
  constructor(exchange: (turn: Turn) => Turn, lookUp?: (name: string) => unknown) {
    this.#exchange = exchange;
    this.#lookUp = lookUp;
  }

  #pack(value: unknown, owner?: object): Packed {
    const pack = (part: unknown): Packed => this.#pack(part);
    if (value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value))
      return value;
    if (typeof value === 'number' || typeof value === 'bigint') return [typeof value, String(value)];
    if (typeof value === 'function') {
      const id = `${this.#prefix}-${this.#lent.size}`;
      this.#lent.set(id, value.bind(owner));
      return ['function', id];
    }
    if (typeof value !== 'object') return ['undefined'];
    if (Array.isArray(value)) return ['array', Array.from(value, pack)];
    if (types.isTypedArray(value)) return [value[Symbol.toStringTag], Array.from(value as Float64Array, pack)];
    if (value instanceof NDArray) return ['ndarray', [pack(value.data), pack(value.shape)]];
    if (value instanceof Map || value instanceof Set)
      return [value instanceof Map ? 'map' : 'set', [...value].map(pack)];
    return ['object', fieldsOf(value).map(([name, field]) => ['array', [name, this.#pack(field, value)]])];
  }

  #unpack(packed: Packed): unknown {
    if (!Array.isArray(packed)) return typeof packed === 'object' ? null : packed;
    const [tag, contents] = packed;
    if (tag === 'undefined') return undefined;
    if (tag === 'number') return Number(contents);
    if (tag === 'bigint') return BigInt(contents);
    if (tag === 'function') return (...args: unknown[]) => this.#ask({ call: contents, args: this.#pack(args) });
    const parts = (contents as Packed[]).map((part) => this.#unpack(part));
    if (tag === 'array') return parts;
    if (tag === 'object') return Object.fromEntries(parts as [string, unknown][]);
    if (tag === 'map') return new Map(parts as [unknown, unknown][]);
    if (tag === 'set') return new Set(parts);
    if (tag === 'ndarray' && parts[0] instanceof Float64Array) return new NDArray(parts[0], parts[1] as number[]);
    if (!TYPED_ARRAYS.has(tag)) throw new TypeError('A value of this type cannot pass between an answer and a test.');
    return new (TYPED_ARRAYS.get(tag)!)(parts as number[]);
  }

  #ask(question: Turn): unknown {
    for (let turn = this.#exchange(question); ; turn = this.#exchange(this.answer(turn))) {
      if ('returned' in turn) return this.#unpack(turn.returned);
      if ('threw' in turn) throw new Error(String(turn.threw));
    }
  }

  /** The value of a variable on the other side. */
  get(name: string): unknown {
    return this.#ask({ get: name });
  }

  answer(turn: Turn): Turn {
    try {
      if ('get' in turn && this.#lookUp) return { returned: this.#pack(this.#lookUp(turn.get)) };
      if (!('call' in turn) || !this.#lent.has(turn.call)) throw new Error('There is no such function.');
      return { returned: this.#pack(this.#lent.get(turn.call)!(...(this.#unpack(turn.args) as unknown[]))) };
    } catch (error) {
      return { threw: types.isNativeError(error) ? error.message : String(error) };
    }
  }
}
