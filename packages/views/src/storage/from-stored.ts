// A file may be a stranger's. It chooses among fixed constructors and gives them data, so it cannot run code.
import { allocate, describe, Examples, Interrupted, NDArray, sizeOf } from '@bochner/numerics';
import { isRecord } from '../records.js';
import { CLASSES, type Form } from './classes.js';
import { FORMAT_VERSION, MAX_DEPTH, type Note, placeOf, type Stored, TYPED_ARRAYS } from './notes.js';

type Path = readonly string[];

// The newest version of any result's fields.
const RESULT_VERSION = 1;

function damaged(path: Path, expected: string, found: unknown): never {
  throw new Error(`it is damaged: ${placeOf(path)} should be ${expected}, got ${describe(found)}.`);
}

function requireVersion(version: unknown, newest: number): void {
  if (typeof version === 'number' && version > newest)
    throw new Error(
      `it has version ${version}, from a later release. This one reads up to version ${newest}. Update Bochner.`,
    );
}

function readNumber(json: unknown, path: Path): number {
  if (typeof json === 'number') return json;
  return json === null
    ? NaN
    : json === 'Infinity' || json === '-Infinity'
      ? Number(json)
      : damaged(path, 'made of numbers', json);
}

function readNumbers(json: unknown, shape: Note['shape'], path: Path): Float64Array {
  if (
    !Array.isArray(shape) ||
    shape.length > MAX_DEPTH ||
    !shape.every((length) => Number.isSafeInteger(length) && length >= 0)
  )
    return damaged(path, 'noted with a shape', shape);
  // The lists are checked first, so that a false shape claims no memory.
  let rows: unknown[] = [shape.length > 0 ? json : [json]];
  for (const [axis, length] of shape.entries()) {
    if (axis > 0) rows = rows.flat();
    for (const row of rows)
      if (!Array.isArray(row) || row.length !== length) damaged(path, `of shape [${shape.join(', ')}]`, row);
  }
  const data = allocate(sizeOf(shape));
  let at = 0;
  for (const row of rows as unknown[][])
    for (let index = 0; index < row.length; index++) data[at++] = readNumber(row[index], path);
  return data;
}

function requireForm(value: unknown, form: Form, path: Path): void {
  if (typeof form === 'string') {
    if (typeof value !== form || value === null) damaged(path, `of type ${form}`, value);
  } else if (typeof form === 'function') {
    if (!(value instanceof form)) damaged(path, `of type ${form.name}`, value);
  } else if (Array.isArray(form)) {
    if (!Array.isArray(value)) damaged(path, 'a list', value);
    value.forEach((item, index) => requireForm(item, form[0], [...path, String(index)]));
  } else {
    if (!isRecord(value)) damaged(path, 'a record', value);
    for (const [key, inner] of Object.entries(form)) requireForm(value[key], inner, [...path, key]);
  }
}

class Reader {
  readonly #root: unknown;
  readonly #rootNote: Note;
  /** By path, so that what was shared is shared again. */
  readonly #earlier = new Map<string, unknown>();
  #depth = 0;

  constructor(root: unknown, rootNote: Note) {
    [this.#root, this.#rootNote] = [root, rootNote];
  }

  #parts(json: unknown, notes: Note['of'] = {}, path: Path): unknown {
    if (!Array.isArray(json) && !isRecord(json)) return damaged(path, 'a record or a list', json);
    const parts = (Array.isArray(json) ? [...json] : { ...json }) as Record<string, unknown>;
    if (!isRecord(notes)) damaged(path, 'noted with a record', notes);
    if (Object.hasOwn(parts, '__proto__')) damaged(path, 'free of that key', '__proto__');
    // A record of the user's own may have a kind and a version too.
    if (typeof parts.kind === 'string' && parts.kind !== 'figure' && Array.isArray(parts.warnings))
      requireVersion(parts.version, RESULT_VERSION);
    for (const [key, note] of Object.entries(notes)) {
      if (!Object.hasOwn(parts, key) || (key === 'length' && Array.isArray(parts)))
        damaged([...path, key], 'there', undefined);
      parts[key] = this.read(parts[key], note, [...path, key]);
    }
    return parts;
  }

  #make(json: unknown, { type, shape, labels, of }: Note, path: Path): unknown {
    if (type === undefined) return this.#parts(json, of, path);
    if (typeof type !== 'string') return damaged(path, 'noted with a type', type);
    if (type === 'Number') return readNumber(json, path);
    if (type === 'NDArray') return new NDArray(readNumbers(json, shape, path), shape!);
    if (type === 'Examples') {
      const data = readNumbers(json, shape, path);
      if (labels !== undefined && !(Array.isArray(labels) && labels.length === shape![0]))
        damaged(path, 'noted with a label for each row', labels);
      return new Examples(data, shape!, labels);
    }
    if (type === 'Float64Array') return readNumbers(json, shape, path);
    if (Object.hasOwn(TYPED_ARRAYS, type))
      return new TYPED_ARRAYS[type as 'Int32Array'](readNumbers(json, shape, path));
    if (!Object.hasOwn(CLASSES, type))
      throw new Error(`${placeOf(path)} is a ${describe(type)}, which this release does not know. Update Bochner.`);
    const fields = this.#parts(json, of, path);
    requireForm(fields, CLASSES[type].needs, path);
    try {
      return CLASSES[type].restore(fields as never);
    } catch (cause) {
      if (cause instanceof Interrupted) throw cause;
      throw new Error(`${placeOf(path)} cannot be made again: ${(cause as Error).message}`, { cause });
    }
  }

  read(json: unknown, note: Note, path: Path): unknown {
    if (!isRecord(note as unknown)) damaged(path, 'noted with a record', note);
    if (this.#depth > 2 * MAX_DEPTH) throw new Error('it is damaged: it is nested without end.');
    if (note.type === 'Same') {
      const first = Array.isArray(note.path) ? note.path.filter((key) => typeof key === 'string') : [];
      const own = first.reduce<Note | undefined>((inner, key) => inner?.of?.[key], this.#rootNote);
      if (own?.type !== 'Examples' && own?.type !== 'Kernel')
        return damaged(path, 'the same as inputs or a kernel', json);
      return this.read(
        first.reduce((inner, key) => (inner as Record<string, unknown>)?.[key], this.#root),
        own,
        first,
      );
    }
    const key = JSON.stringify(path);
    this.#depth++;
    if (!this.#earlier.has(key)) this.#earlier.set(key, this.#make(json, note, path));
    this.#depth--;
    return this.#earlier.get(key);
  }
}

/** What `toStored` was given, with its methods. */
export function fromStored(stored: unknown): unknown {
  if (!isRecord(stored) || !isRecord(stored.$bochner))
    throw new Error('this is no result that save() wrote. For data, use readSeries or readTable.');
  const { $bochner: about, ...fields } = stored as Stored;
  requireForm(about.version, 'number', ['$bochner', 'version']);
  requireVersion(about.version, FORMAT_VERSION);
  const json = about.wrapped ? fields.value : fields;
  if (!about.notes && !isRecord(json)) return json;
  return new Reader(json, about.notes ?? {}).read(json, about.notes ?? {}, []);
}
