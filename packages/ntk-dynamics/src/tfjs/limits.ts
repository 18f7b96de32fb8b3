// WebAssembly's memory ends at 4 GB, and a gradient keeps several copies of each layer's values.
import { type Examples, extent } from '@bochner/numerics';

const MAX_NUMBERS = { parameters: 1e8, 'values for one example': 5e7 };
const VALUES_IN_A_BATCH = 3e7;
const [SMALLEST_FLOAT32, LARGEST_FLOAT32] = [1.2e-38, 3.4e38];

export function requireRoom(caller: string, what: keyof typeof MAX_NUMBERS, count: number): void {
  if (count <= MAX_NUMBERS[what]) return;
  throw new RangeError(
    `${caller}: on TensorFlow.js a network may have ${MAX_NUMBERS[what] / 1e6} million ${what}, and this one has more. Use a narrower one, or smaller inputs.`,
  );
}

/** How many examples go through at once, if all layers together hold `values` for each. */
export function batchSizeFor(values: number): number {
  return Math.max(1, Math.min(64, Math.floor(VALUES_IN_A_BATCH / values)));
}

export function requireFloat32({ data }: Examples): void {
  const largest = Math.max(...extent(data).map(Math.abs));
  if (largest === 0 || (largest >= SMALLEST_FLOAT32 && largest <= LARGEST_FLOAT32)) return;
  throw new RangeError(
    `This network computes in float32, which cannot hold inputs of size ${largest.toPrecision(2)}. Scale them to near 1.`,
  );
}
