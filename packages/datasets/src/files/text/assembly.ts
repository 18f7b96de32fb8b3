// The functions of assembly/scan.ts.
import { SimdModule } from '@bochner/numerics';
import { binaries } from '../../generated/scan.js';

export const simd = new SimdModule<{
  countLines(at: number, end: number): number;
  prepare(
    fields: number,
    width: number,
    usualWidth: number,
    separator: number,
    powers: number,
    states: number,
    end: number,
  ): void;
  scan(at: number, line: number, list: number, listLimit: number): number;
  line: { value: number };
  listEnd: { value: number };
}>(binaries);

export const MAX_EXPONENT = 64;
const BITS = 400;

let powers: Float64Array | undefined;

/** For each power of ten from the least to the greatest: the nearest double, and what that leaves out. */
export function powersOfTen(): Float64Array {
  return (powers ??= Float64Array.from(
    Array.from({ length: 2 * MAX_EXPONENT + 1 }, (_, index) => {
      const exponent = BigInt(index - MAX_EXPONENT);
      const power = Number(`1e${exponent}`);
      const scaled = exponent < 0 ? (1n << BigInt(BITS)) / 10n ** -exponent : (10n ** exponent) << BigInt(BITS);
      return [power, Number(scaled - BigInt(power * 2 ** BITS)) / 2 ** BITS];
    }).flat(),
  ));
}
