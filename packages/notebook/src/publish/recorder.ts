// Runs inside the kernel of a notebook that is being published, and writes down what its loaders return.
import { existsSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import Module from 'node:module';
import { join } from 'node:path';
import * as datasets from '@bochner/datasets';
import * as portable from '@bochner/datasets/portable';
import { load } from '@bochner/views';
import { toStored } from '@bochner/views/stored';
import { callKey, LARGEST_BYTES } from './payload.js';

/** A call of a loader. It has its result in stored form, or why that may not travel. */
export interface Call {
  key: string;
  /** The author's own files that it read. */
  files: string[];
  stored?: unknown;
  refusal?: 'private' | 'unlicensed' | 'large';
}

// Their owners have given no leave to pass them on.
const UNLICENSED = ['eegAlzheimer'];

type Loader = (...args: unknown[]) => unknown;

function bytesIn(value: unknown, seen = new Set<unknown>()): number {
  if (typeof value === 'string') return value.length;
  if (typeof value !== 'object' || value === null) return 8;
  if (seen.has(value)) return 0;
  seen.add(value);
  if (ArrayBuffer.isView(value)) return value.byteLength;
  return Object.values(value).reduce((total: number, part) => total + bytesIn(part, seen), 0);
}

function filesAmong(args: unknown[]): string[] {
  return args
    .flat()
    .filter((path) => typeof path === 'string')
    .filter((path) => existsSync(path) && statSync(path).isFile())
    .map((path) => realpathSync(path));
}

/** From now on each call of a loader leaves a file in `folder`. Of the author's own files, only `embedded` are kept. */
export function startRecording(folder: string, embedded: string[]): void {
  let count = 0;
  const recording = (name: string, loader: Loader): Loader =>
    async function (...args) {
      const call: Call = { key: callKey(name, args), files: filesAmong(args) };
      const readsFiles = call.files.length > 0 || /^(read|load$)/.test(name);
      const result = await loader(...args);
      if (readsFiles && !embedded.includes(call.files[0])) call.refusal = 'private';
      else if (UNLICENSED.includes(name)) call.refusal = 'unlicensed';
      else if (bytesIn(result) > LARGEST_BYTES) call.refusal = 'large';
      else call.stored = toStored(result);
      writeFileSync(join(folder, `call-${count++}.json`), JSON.stringify(call));
      return result;
    };
  const loaders = Object.entries({ ...datasets, load }).filter(
    ([name, value]) => !(name in portable) && value?.constructor.name === 'AsyncFunction',
  );
  const recorded = new Map<unknown, Loader>(
    loaders.map(([name, loader]) => [loader, recording(name, loader as Loader)]),
  );

  // Cells are compiled to CommonJS, so every import of theirs comes this way.
  const modules = Module as unknown as { _load(request: string, ...rest: unknown[]): object };
  const original = modules._load.bind(modules);
  modules._load = (request, ...rest) => {
    const module = original(request, ...rest);
    if (!/^bochner(\/\w+)?$/.test(request)) return module;
    const entries = Object.entries(module).map(([name, value]) => [name, recorded.get(value) ?? value]);
    return Object.defineProperty(Object.fromEntries(entries), '__esModule', { value: true });
  };
}

/** A notebook may add to its environment, from a .env file for one. */
export function recordEnvironment(folder: string): void {
  writeFileSync(join(folder, 'environment.json'), JSON.stringify(process.env));
}
