// What a page carries for its own runtime. The two are written together, so this is no stored format.

/** Each is a script element with this id, which holds gzipped text in base64. */
export type Parcel = 'bochner-page' | 'bochner-cells' | 'bochner-worker' | 'bochner-data';

export type PageCell =
  | { source: string; mayFail: boolean; isSkipped: boolean; showsOutput: boolean }
  /** A removed cell: only those of the readers' variables that it sets. */
  | { sets: string[] };

/** The MIME types of an output that a widget can show. */
export type LiveData = Record<string, unknown>;

export interface Cells {
  cells: PageCell[];
  widgets: LiveData[];
}

export interface Data {
  /** What each loader returned, in stored form, by `callKey`. */
  calls: Record<string, unknown>;
  /** Embedded files in base64, by the path that a cell would give. */
  files: Record<string, string>;
}

/** The most that one result, or one embedded file, may add to a page before compression. */
export const LARGEST_BYTES = 20e6;

export const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(bytes < 1e5 ? 3 : 1)} MB`;

/** Names a call, whatever the order of its options. */
export function callKey(name: string, args: unknown[]): string {
  const sorted = (_: string, value: unknown): unknown =>
    typeof value === 'object' && value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  const given = args.map((value) => JSON.stringify(value, sorted));
  while (given.length > 0 && [undefined, '{}'].includes(given.at(-1))) given.pop();
  return `${name}(${given.join(', ')})`;
}

export type Output =
  | { type: 'stream'; name: 'stdout' | 'stderr'; text: string }
  | { type: 'value'; data: LiveData }
  | { type: 'progress'; text: string };

export type Ending = { status: 'ok' } | { status: 'error' | 'unavailable'; message: string };

export type ToWorker = { type: 'data'; data: Data } | { type: 'run'; index: number; cell: PageCell };
export type FromWorker = Output | { type: 'end'; ending: Ending };
