import { type Block, block } from '@bochner/numerics';
import type { KernelType, Prepared } from '../engine/blocks.js';
import type { KernelDescription } from '../engine/description.js';

/** `scale` times the sum or the product of the parts. */
export interface Combination {
  type: 'combination';
  operation: 'sum' | 'product';
  parts: readonly KernelDescription[];
  scale: number;
}

interface Points extends Prepared, Pick<Combination, 'operation' | 'scale'> {
  parts: Prepared[];
  /** How many levels of combinations lie within it. */
  level: number;
}

/** For each level, room for a block that waits while the next part is filled. */
const rooms: Float64Array[] = [];

function setAside({ data, rows, columns, stride }: Block, level: number): Block {
  const entries = data.subarray(0, rows * stride);
  if (!(rooms[level]?.length >= entries.length)) rooms[level] = new Float64Array(entries.length);
  rooms[level].set(entries);
  return { data: rooms[level], rows, columns, stride };
}

/** into ← into + other, or their product. */
function combine(into: Block, other: Block, operation: Combination['operation'], lowerOnly = false): Block {
  const [target, source] = [into.data, other.data];
  for (let i = 0; i < into.rows; i++) {
    let from = i * other.stride;
    let to = i * into.stride;
    const end = to + (lowerOnly ? i : into.columns);
    if (operation === 'sum') while (to < end) target[to++] += source[from++];
    else while (to < end) target[to++] *= source[from++];
  }
  return into;
}

function rescale(values: Block, scale: number): Block {
  const { data, rows, stride } = values;
  if (scale !== 1) for (let at = 0; at < rows * stride; at++) data[at] *= scale;
  return values;
}

/** How many plain kernels it is made of. */
export function termCount(description: KernelDescription): number {
  return description.type === 'combination' ? description.parts.reduce((total, part) => total + termCount(part), 0) : 1;
}

/** `any` prepares and fills a kernel of any type. */
export function combination(any: KernelType<KernelDescription, Prepared>): KernelType<Combination, Points> {
  return {
    prepare({ operation, scale, parts: descriptions }, sets) {
      const parts = descriptions.map((part) => any.prepare(part, sets));
      return {
        type: 'combination',
        operation,
        scale,
        parts,
        level: Math.max(...parts.map((part) => ((part as Points).level ?? -1) + 1)),
        diagonals: sets.map(({ shape }, set) => {
          const each = parts.map(({ diagonals }) => block(1, shape[0], diagonals[set][0].slice()));
          return [
            rescale(
              each.reduce((a, b) => combine(a, b, operation)),
              scale,
            ).data,
          ];
        }),
        nanosecondsPerEntry: parts.reduce((total, part) => total + part.nanosecondsPerEntry, 0),
        onCallingThread: parts.some((part) => part.onCallingThread),
      };
    },
    fill({ operation, scale, level, parts: [first, ...rest] }, rows, columns, onDiagonal) {
      let [total] = any.fill(first, rows, columns, onDiagonal);
      for (const part of rest) {
        const waiting = setAside(total, level);
        total = combine(any.fill(part, rows, columns, onDiagonal)[0], waiting, operation, onDiagonal);
      }
      return [rescale(total, scale)];
    },
  };
}
