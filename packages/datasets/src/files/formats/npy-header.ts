// The header of NumPy's .npy format, in versions 1 to 3: a Python dictionary with the type, the order and the shape.
import { requireBytes, requireWithin } from '../source.js';

/** A field of a record, or with no name the array's one type. */
export interface NpyPart {
  name: string;
  /** Such as '<f8', or a list if the field is a record itself. */
  type: unknown;
  shape: number[];
}

export interface NpyHeader {
  parts: NpyPart[];
  shape: number[];
  isFortran: boolean;
  /** Where the values start. */
  offset: number;
}

const NEWEST_VERSION = 3;
const MAX_HEADER_BYTES = 10e6;
const MAX_AXES = 64;
const TOKEN = /[ub]?(['"])((?:\\.|[^\\])*?)(?:\1|$)|,(?=\s*[)\]}])|[()]|True|False|(?<=\d)L/gs;
const IN_JSON: Record<string, string> = { '(': '[', ')': ']', True: 'true', False: 'false' };

function unescape(text: string): string {
  return text.replace(/\\(?:x([\da-f]{2})|u([\da-f]{4})|(.))/g, (_, byte, unit, sign) =>
    sign ? ('nrt'.includes(sign) ? ' ' : sign) : String.fromCharCode(parseInt(byte ?? unit, 16)),
  );
}

/** The value of a Python literal, with tuples as lists, or nothing if it is none. */
function parseLiteral(text: string): Record<string, unknown> | undefined {
  try {
    return JSON.parse(
      text.replace(TOKEN, (token, quote, inner) => (quote ? JSON.stringify(unescape(inner)) : (IN_JSON[token] ?? ''))),
    );
  } catch {
    return undefined;
  }
}

const isShape = (value: unknown): value is number[] =>
  Array.isArray(value) && value.length <= MAX_AXES && value.every((size) => Number.isSafeInteger(size) && size >= 0);

/** `read` gives so many of the first bytes of the file, which has `size`. */
export function readNpyHeader(read: (length: number) => Buffer, size: number): NpyHeader {
  requireBytes(size, 12, 'its header');
  const first = read(12);
  const version = first[6];
  if (first.toString('latin1', 0, 6) !== '\x93NUMPY' || version < 1 || version > NEWEST_VERSION)
    throw new Error(`it is no .npy file of version 1 to ${NEWEST_VERSION}.`);
  const start = version === 1 ? 10 : 12;
  const offset = start + first.readUIntLE(8, start - 8);
  requireBytes(size, offset, 'its header');
  requireWithin(MAX_HEADER_BYTES, offset, 'its header has');
  const { descr, shape, fortran_order } =
    parseLiteral(read(offset).toString(version > 2 ? 'utf8' : 'latin1', start)) ?? {};
  const listed: unknown[] = Array.isArray(descr) ? descr : [['', descr]];
  // A field with a title is named by the pair of both.
  const parts = listed
    .map((part) => (Array.isArray(part) ? part : []))
    .map(([name, type, own = []]) => ({ name: Array.isArray(name) ? name[1] : name, type, shape: own }));
  const isSound = parts.every((part) => typeof part.name === 'string' && part.type && isShape(part.shape));
  if (!isSound || !isShape(shape) || typeof fortran_order !== 'boolean')
    throw new Error(`its header, bytes ${start} to ${offset}, is damaged.`);
  return { parts, shape: shape.length > 0 ? shape : [1], isFortran: fortran_order && shape.length > 1, offset };
}
