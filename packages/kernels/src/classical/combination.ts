import { block, copyBlock, rowOf } from '@bochner/numerics';
import type { KernelType, Prepared } from '../engine/blocks.js';
import type { Description } from '../engine/description.js';

/** `scale` times the sum or the product of the parts. */
export interface Combination {
  type: 'combination';
  operation: 'sum' | 'product';
  parts: readonly Description[];
  scale: number;
}

interface Points extends Prepared, Pick<Combination, 'operation' | 'scale'> {
  parts: Prepared[];
}

function combine(into: Float64Array, other: Float64Array, operation: Combination['operation']): Float64Array {
  for (let i = 0; i < into.length; i++) into[i] = operation === 'sum' ? into[i] + other[i] : into[i] * other[i];
  return into;
}

function rescale(values: Float64Array, scale: number): Float64Array {
  for (let i = 0; i < values.length; i++) values[i] *= scale;
  return values;
}

/** `any` prepares and fills a kernel of any type. */
export function combination(any: KernelType<Description, Prepared>): KernelType<Combination, Points> {
  return {
    prepare({ operation, scale, parts: descriptions }, sets) {
      const parts = descriptions.map((part) => any.prepare(part, sets));
      return {
        type: 'combination',
        operation,
        scale,
        parts,
        diagonals: sets.map((_, set) => [
          rescale(
            parts
              .map(({ diagonals }): Float64Array => diagonals[set][0].slice())
              .reduce((a, b) => combine(a, b, operation)),
            scale,
          ),
        ]),
        nanosecondsPerEntry: parts.reduce((total, part) => total + part.nanosecondsPerEntry, 0),
        onCallingThread: parts.some((part) => part.onCallingThread),
      };
    },
    fill({ operation, scale, parts: [first, ...rest] }, rows, columns, onDiagonal) {
      const total = copyBlock(
        any.fill(first, rows, columns, onDiagonal)[0],
        block(rows.count, columns.count, new Float64Array(rows.count * columns.count)),
      );
      for (const part of rest) {
        const [values] = any.fill(part, rows, columns, onDiagonal);
        for (let row = 0; row < rows.count; row++) combine(rowOf(total, row), rowOf(values, row), operation);
      }
      rescale(total.data, scale);
      return [total];
    },
  };
}
