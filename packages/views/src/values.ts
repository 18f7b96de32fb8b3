// Lists of numbers as outputs store them. A notebook gives each number of a JSON array a line of its own, about 18
// bytes. Rounded for a figure, a number takes from half a byte to three.
import { npyBytes, tabulate } from '@bochner/numerics';
import { deflate, fromBase64, inflate, toBase64 } from '#platform';

/** Whole multiples of 10^exponent, or with `log` the powers of ten of such multiples. */
interface Rounded {
  exponent: number;
  log?: boolean;
  /** The length of the text in `data`. */
  bytes: number;
  /** The differences between successive multiples, joined by commas, deflated, in base 64. NaN is a gap. */
  data: string;
}

/** An array to compute with, which keeps every digit. */
export interface Exact {
  shape: readonly number[];
  /** Little-endian float64 in base64: every entry, or with `codes` every distinct one. */
  values: string;
  /** For an array of at most 256 distinct values, such as pixels: a byte for each entry, in base64. */
  codes?: string;
}

/** JSON has no NaN, so in a plain list a gap is null. */
export type Values = (number | null)[] | Rounded | Exact;

const LONGEST_PLAIN_LIST = 32;
const PLAIN_DIGITS = 12;
// Values that span more than this factor keep their relative precision.
const WIDE_RANGE = 100;
const EXACT_POWERS = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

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
  const text = new TextEncoder().encode(differences.join());
  return { exponent, ...(log && { log }), bytes: text.length, data: toBase64(deflate(text)) };
}

/** Of the finite values: the ends, the least that is positive, and whether all are counts, indices or pixels. */
function survey(values: Float64Array): { low: number; high: number; leastPositive: number; areCounts: boolean } {
  let [low, high, leastPositive, areWhole] = [Infinity, -Infinity, Infinity, true];
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (!Number.isFinite(value)) continue;
    if (value < low) low = value;
    if (value > high) high = value;
    if (value > 0 && value < leastPositive) leastPositive = value;
    areWhole &&= Number.isInteger(value);
  }
  return { low, high, leastPositive, areCounts: areWhole && low > -1e6 && high < 1e6 };
}

/** The exponent of a step of at most `wanted`, but no finer than a float can count in. */
function exponentFor(low: number, high: number, wanted: number): number {
  const size = Math.max(-low, high);
  return Math.max(-308, Math.min(300, Math.floor(Math.log10(Math.max(wanted || 1e-6 * size, 1e-14 * size)))));
}

/** Keeps about `digits` digits: of each value if they are positive and far apart, and else of their range. */
export function pack(values: Float64Array, digits = 5): Values {
  const { low, high, leastPositive, areCounts } = survey(values);
  if (areCounts) return packAs(values, 0);
  const isWide = low >= 0 && high > WIDE_RANGE * leastPositive;
  return isWide ? packAs(values, -digits, true) : packAs(values, exponentFor(low, high, (high - low) / 10 ** digits));
}

/** Keeps enough digits to tell neighbours well apart. */
export function packPositions(values: Float64Array): Values {
  const { low, high, areCounts } = survey(values);
  const gap = survey(tabulate(values.length, (at) => Math.abs(values[at] - values[at - 1]))).leastPositive;
  return packAs(values, areCounts ? 0 : exponentFor(low, high, Math.min(gap / 100, (high - low) / 1e5)));
}

export function packExactly(data: Float64Array, shape: readonly number[]): Exact {
  const distinct = new Set(data);
  if (distinct.size > 256 || 2 * distinct.size > data.length)
    return { shape: [...shape], values: toBase64(npyBytes(data)) };
  const codes = new Map(Array.from(distinct, (value, code) => [value, code]));
  return {
    shape: [...shape],
    values: toBase64(npyBytes(Float64Array.from(distinct))),
    codes: toBase64(Uint8Array.from(data, (value) => codes.get(value)!)),
  };
}

function unpackExact({ values, codes }: Exact): Float64Array {
  const numbers = new Float64Array(fromBase64(values).buffer);
  return codes ? Float64Array.from(fromBase64(codes), (code) => numbers[code]) : numbers;
}

/** 10^power to so many digits. `toPrecision` is slow, and needed only where a float holds no power of ten exactly. */
function powerOfTen(power: number, digits: number): number {
  const shift = digits - 1 - Math.floor(power);
  const scale = EXACT_POWERS[shift];
  return scale ? Math.round(10 ** power * scale) / scale : Number((10 ** power).toPrecision(digits));
}

function unpackRounded({ exponent, log, bytes, data }: Rounded): Float64Array {
  const text = new TextDecoder().decode(inflate(fromBase64(data), bytes));
  const scale = 10 ** Math.abs(exponent);
  let last = 0;
  const words = text.split(',');
  return tabulate(words.length, (index) => {
    const multiple = last + Number(words[index]);
    if (Number.isFinite(multiple)) last = multiple;
    const number = exponent < 0 ? multiple / scale : multiple * scale;
    const value = log ? powerOfTen(number, 1 - exponent) : number;
    return Number.isFinite(value) ? value : NaN;
  });
}

const unpacked = new WeakMap<Values, Float64Array>();

/** The same array each time, which must not be changed. */
export function unpack(values: Values): Float64Array {
  if (!unpacked.has(values))
    unpacked.set(
      values,
      Array.isArray(values)
        ? Float64Array.from(values, (value) => value ?? NaN)
        : 'shape' in values
          ? unpackExact(values)
          : unpackRounded(values),
    );
  return unpacked.get(values)!;
}
