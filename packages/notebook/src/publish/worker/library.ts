// The `bochner` package as a page has it: all that computes, and the data that came along.
import * as datasets from '@bochner/datasets/portable';
import * as kernels from '@bochner/kernels/public';
import * as dynamics from '@bochner/ntk-dynamics';
import * as numerics from '@bochner/numerics';
import * as spectral from '@bochner/spectral';
import * as live from '@bochner/views/live';
import * as views from '@bochner/views/portable';
import { fromStored } from '@bochner/views/stored';
import { callKey, type Data } from '../payload.js';
import { fileModules } from './files.js';
import { lacking, Unavailable } from './unavailable.js';

/** The names that each part of the package exports in Node. The build fills this in. */
declare const EXPORTED_NAMES: Record<string, string[]>;

type Module = Record<string, unknown>;

const PARTS: Record<string, Module> = {
  numerics,
  spectral,
  kernels,
  'ntk-dynamics': dynamics,
  datasets,
  views: { ...views, ...live },
};

function standIn(part: string, name: string, { calls }: Data): (...args: unknown[]) => Promise<unknown> {
  return async (...args) => {
    if (part !== 'datasets' && name !== 'load') throw new Unavailable(`${name} needs Node.`);
    const key = callKey(name, args);
    if (Object.hasOwn(calls, key)) return fromStored(calls[key]);
    const others = Object.keys(calls).filter((other) => other.startsWith(`${name}(`));
    const advice = others.length > 0 ? ` The page has only ${others.join(' and ')}.` : '';
    throw new Unavailable(`the data of ${key} is not in the page.${advice}`);
  };
}

export type Require = (specifier: string) => Module;

export function createRequire(data: Data): Require {
  const parts = Object.entries(PARTS).map(([part, portable]): [string, Module] => [
    `bochner/${part}`,
    Object.fromEntries(EXPORTED_NAMES[part].map((name) => [name, portable[name] ?? standIn(part, name, data)])),
  ]);
  const modules = new Map([
    ...parts,
    ['bochner', Object.assign({}, ...parts.map(([, module]) => module))],
    ...fileModules(data),
  ]);
  return (specifier) => modules.get(specifier) ?? lacking(`the module '${specifier}' needs Node.`).get!();
}
