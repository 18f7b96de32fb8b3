// Lists of numbers as a figure stores them. A notebook gives each number of a JSON array a line of its own, about 18
// bytes. Packed, a number takes from half a byte to three.
import { extent } from '@bochner/numerics';
import { deflateSync, inflateSync, strFromU8, strToU8 } from 'fflate';

/** Whole multiples of 10^exponent, or with `log` the powers of ten of such multiples. */
export interface Packed {
  exponent: number;
  log?: boolean;
  /** The length of the text in `data`. */
  bytes: number;
  /** The differences between successive multiples, joined by commas, deflated, in base 64. NaN is a gap. */
  data: string;
}

/** JSON has no NaN, so in a plain list a gap is null. */
export type Values = (number | null)[] | Packed;

const LONGEST_PLAIN_LIST = 32;
const PLAIN_DIGITS = 12;
const MAX_BYTES = 2e7;
// Values that span more than this factor keep their relative precision.
const WIDE_RANGE = 100;

export function toBase64(bytes: Uint8Array): string {
  return btoa(strFromU8(bytes, true));
}

function packAs(values: Float64Array, exponent: number, log = false): Values {
  if (values.length <= LONGEST_PLAIN_LIST)
    return Array.from(values, (value) => (Number.isFinite(value) ? Number(value.toPrecision(PLAIN_DIGITS)) : null));
  const step = 10 ** exponent;
  const differences = new Array<number>(values.length);
  for (let i = 0, last = 0; i < values.length; i++) {
    const multiple = Math.round((log ? Math.log10(values[i]) : values[i]) / step);
    differences[i] = multiple - last;
    if (Number.isFinite(multiple)) last = multiple;
  }
  const text = strToU8(differences.join());
  return { exponent, ...(log && { log }), bytes: text.length, data: toBase64(deflateSync(text, { level: 4 })) };
}

/** Counts, indices and pixels, which are kept exactly. */
function areCounts(finite: Float64Array): boolean {
  return finite.every((value) => Number.isInteger(value) && Math.abs(value) < 1e6);
}

/** The exponent of a step of at most `wanted`, but no finer than a float can count in. */
function exponentFor(finite: Float64Array, wanted: number): number {
  const [low, high] = extent(finite);
  const size = Math.max(-low, high);
  return Math.max(-300, Math.min(300, Math.floor(Math.log10(Math.max(wanted || 1e-6 * size, 1e-14 * size)))));
}

/** Keeps about `digits` digits: of each value if they are positive and far apart, and else of their range. */
export function pack(values: Float64Array, digits = 5): Values {
  const finite = values.filter(Number.isFinite);
  if (areCounts(finite)) return packAs(values, 0);
  const [low, high] = extent(finite);
  const isWide = low >= 0 && high > WIDE_RANGE * extent(finite.filter((value) => value > 0))[0];
  return isWide ? packAs(values, -digits, true) : packAs(values, exponentFor(finite, (high - low) / 10 ** digits));
}

/** Keeps enough digits to tell neighbours well apart. */
export function packPositions(values: Float64Array): Values {
  const finite = values.filter(Number.isFinite);
  const [low, high] = extent(finite);
  const [gap] = extent(finite.subarray(1).map((value, index) => Math.abs(value - finite[index]) || NaN));
  return packAs(values, areCounts(finite) ? 0 : exponentFor(finite, Math.min(gap / 100, (high - low) / 1e5)));
}

function unpackText({ exponent, log, bytes, data }: Packed): Float64Array {
  if (!(bytes <= MAX_BYTES)) throw new RangeError('This figure is damaged: a list of its numbers is too long.');
  const text = strFromU8(inflateSync(strToU8(atob(data), true), { out: new Uint8Array(bytes) }));
  const scale = 10 ** Math.abs(exponent);
  let last = 0;
  return Float64Array.from(text.split(','), (word) => {
    const multiple = last + Number(word);
    if (Number.isFinite(multiple)) last = multiple;
    const number = exponent < 0 ? multiple / scale : multiple * scale;
    const value = log ? Number((10 ** number).toPrecision(1 - exponent)) : number;
    return Number.isFinite(value) ? value : NaN;
  });
}

const unpacked = new WeakMap<Values, Float64Array>();

/** The same array each time, which must not be changed. */
export function unpack(values: Values): Float64Array {
  if (!unpacked.has(values))
    unpacked.set(
      values,
      Array.isArray(values) ? Float64Array.from(values, (value) => value ?? NaN) : unpackText(values),
    );
  return unpacked.get(values)!;
}
