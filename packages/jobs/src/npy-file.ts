// Arrays that are too large to hold twice, or at all, go to and from their files in parts.
import { closeSync, openSync, readSync } from 'node:fs';
import { allocateShared, checkpoint, npyBytes, npyHeader } from '@bochner/numerics';
import { writeAtomically } from '@bochner/numerics/node';

const VALUES_PER_CALL = 2 ** 22;

/** `fill` writes the values in order. The file appears whole or not at all. */
export function writeNpy(
  path: string,
  shape: readonly number[],
  fill: (write: (values: Float64Array) => void) => void,
): void {
  writeAtomically(path, (write) => {
    write(npyHeader(shape));
    fill((values) => {
      for (let start = 0; start < values.length; start += VALUES_PER_CALL) {
        checkpoint();
        write(npyBytes(values.subarray(start, start + VALUES_PER_CALL)));
      }
    });
  });
}

/** `count` values from the byte `position` on. */
export function readAt(path: string, position: number, count: number): Float64Array {
  const values = allocateShared(count);
  const file = openSync(path, 'r');
  try {
    for (let start = 0; start < count; start += VALUES_PER_CALL) {
      const bytes = npyBytes(values.subarray(start, start + VALUES_PER_CALL));
      if (readSync(file, bytes, 0, bytes.length, position + 8 * start) < bytes.length)
        throw new Error(`${path} is cut short.`);
    }
  } finally {
    closeSync(file);
  }
  return values;
}
