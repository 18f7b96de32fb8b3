import { platform } from '#platform';

const compiled = new WeakMap<Uint8Array[], object>();

// Declared here because TypeScript keeps WebAssembly in its DOM library.
declare const WebAssembly: {
  validate(binary: Uint8Array): boolean;
  Module: new (binary: Uint8Array) => object;
  Memory: new (pages: { initial: number }) => { buffer: ArrayBuffer };
  Instance: new (module: object, imports: object) => { exports: unknown };
};

const PAGE_BYTES = 65536;
const MOST_SPARE_BYTES = 2 ** 24;
const LINE = 8;

function compile(binaries: Uint8Array[]): object {
  if (!compiled.has(binaries)) {
    platform.enableRelaxedSimd();
    compiled.set(
      binaries,
      new WebAssembly.Module(binaries.find((binary) => WebAssembly.validate(binary)) ?? binaries[0]),
    );
  }
  return compiled.get(binaries)!;
}

/** A WebAssembly module's functions, and its memory as scratch for this thread. Results never stay in it. */
export class SimdModule<Functions> {
  readonly #binaries: Uint8Array[];
  #functions!: Functions;
  #memory = new ArrayBuffer(0);

  /** `binaries` are builds of one source, fastest first. */
  constructor(binaries: Uint8Array[]) {
    this.#binaries = binaries;
  }

  /** Those that work on the arrays of the last call of `scratch`. */
  get functions(): Functions {
    return this.#functions;
  }

  // Growing a memory detaches its buffer, and from then on V8 checks every typed array of the thread at every access.
  // All loops then take half as long again, the user's too. So a new instance takes over instead.
  #replace(bytes: number): void {
    const memory = new WebAssembly.Memory({ initial: Math.ceil(bytes / PAGE_BYTES) });
    const { buffer } = memory;
    platform.useHugePages?.(buffer);
    this.#functions = new WebAssembly.Instance(compile(this.#binaries), { env: { memory } }).exports as Functions;
    this.#memory = buffer;
  }

  /**
   * Arrays of the given lengths with stale contents, valid until the next call. An array's address is its
   * `byteOffset`. Each is followed by at least 8 spare entries, so a SIMD loop needs no scalar tail.
   */
  scratch(...lengths: number[]): Float64Array[] {
    // The first page is left to the module's own constants.
    let end = PAGE_BYTES;
    const offsets = lengths.map((length) => {
      const offset = end;
      end += 8 * LINE * (Math.ceil(length / LINE) + 1);
      return offset;
    });
    const { byteLength } = this.#memory;
    if (end > byteLength) this.#replace(end + Math.min(MOST_SPARE_BYTES, byteLength));
    return lengths.map((length, index) => new Float64Array(this.#memory, offsets[index], length));
  }
}
