// The stored form of an explorer. Notebooks keep it, so every later release must still open it. It holds data only.
import type { Result } from '@bochner/numerics';
import type { Figure } from '../figure.js';
import type { Exact } from '../values.js';

export const EXPLORER_MIME_TYPE = 'application/vnd.bochner.explorer.v1+json';

export const LIMITS = {
  samples: 250_000,
  order: 500,
  examples: 1000,
  numbers: 1_000_000,
  outputs: 100,
  /** Of one example, in a network that works on images or sequences. */
  positions: 1024,
  window: 32,
  depth: 1000,
  /** Counting the repeated block once. */
  layers: 200,
};

export interface SeriesSettings {
  /** The stretch, as the indices of its end samples. */
  first: number;
  last: number;
  order?: number;
  prior?: 'gridSearch' | { lambda: number; alpha: number; beta: number };
}

export interface SeriesSubject {
  type: 'series';
  values: Exact;
  options: { fs: number; start: number; timeUnit?: string; unit?: string; name?: string };
  /** What the notebook calls the `Series`, or the plain array. */
  names: { series?: string; values?: string };
  settings: SeriesSettings;
}

/** A layer, as the call that makes it. */
export interface Call {
  call: string;
  options?: Record<string, number | string | readonly number[]>;
  branches?: Call[][];
}

/** A network whose depth is the number of times that `block` is repeated. */
export interface Architecture {
  before: Call[];
  block: Call[];
  after: Call[];
}

/** What is left out stays as each layer has it. */
export interface NetworkSettings {
  depth: number;
  activation?: string;
  weightStd?: number;
  biasStd?: number;
  kernel: 'ntk' | 'nngp';
  noiseVariance?: number;
}

export interface NetworkSubject {
  type: 'network';
  architecture: Architecture;
  x: Exact;
  y: Exact;
  labels?: readonly (number | string)[];
  /** What the notebook calls the inputs and the targets. */
  names: { x?: string; y?: string };
  settings: NetworkSettings;
}

export type Subject = SeriesSubject | NetworkSubject;

/** What one setting gives. */
export interface Outcome {
  figures: Figure[];
  summary: string;
}

/** What `explore` gives, for a cell to show. It keeps the outcome of its first setting, so that opening a notebook computes nothing. */
export interface Explorer extends Result<'explorer'>, Outcome {
  subject: Subject;
}

export function isExplorer(value: unknown): value is Explorer {
  return (value as Partial<Explorer> | undefined)?.kind === 'explorer' && 'subject' in (value as object);
}
