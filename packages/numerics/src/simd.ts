import { platform } from '#platform';

const compiled = new WeakMap<Uint8Array[], object>();

// Declared here because TypeScript keeps WebAssembly in its DOM library.
declare const WebAssembly: {
  validate(binary: Uint8Array): boolean;
  Module: new (binary: Uint8Array) => object;
  Instance: new (module: object) => { exports: unknown };
};

interface Memory {
  buffer: ArrayBuffer;
  grow(pages: number): number;
}

const PAGE_BYTES = 65536;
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
  #exports?: Functions & { memory: Memory };

  /** `binaries` are builds of one source, fastest first. */
  constructor(binaries: Uint8Array[]) {
    this.#binaries = binaries;
  }

  get functions(): Functions & { memory: Memory } {
    this.#exports ??= new WebAssembly.Instance(compile(this.#binaries)).exports as Functions & { memory: Memory };
    return this.#exports;
  }

  /**
   * Arrays of the given lengths with stale contents, valid until the next call. An array's address is its
   * `byteOffset`. Each is followed by at least 8 spare entries, so a SIMD loop needs no scalar tail.
   */
  scratch(...lengths: number[]): Float64Array[] {
    const { memory } = this.functions;
    // The first page is left to the module's own constants.
    let end = PAGE_BYTES;
    const offsets = lengths.map((length) => {
      const offset = end;
      end += 8 * LINE * (Math.ceil(length / LINE) + 1);
      return offset;
    });
    const missing = end - memory.buffer.byteLength;
    if (missing > 0) memory.grow(Math.ceil(missing / PAGE_BYTES));
    return lengths.map((length, index) => new Float64Array(memory.buffer, offsets[index], length));
  }
}
