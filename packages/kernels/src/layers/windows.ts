// What convolutions and pooling share. A window is slid at every position, one axis at a time, and strides then pick from those.
import { is, sizeOf, tabulate } from '@bochner/numerics';
import { even, simd } from '../engine/strip.js';
import type { Pass } from '../network/pass.js';
import { Misplaced, requireSpace, type Signal, type Step, UNKNOWN_AXES } from './layer.js';

export interface Windowing {
  window: readonly number[];
  strides: readonly number[];
  /** 'same' and 'circular' put the odd cell of padding last. */
  padding: 'same' | 'valid' | 'circular';
}

const LONGEST_WINDOW = 4096;
const MOST_TAP_ENTRIES = 2 ** 26;

export const isExtents = is.satisfying<readonly number[]>(
  `one or two whole numbers up to ${LONGEST_WINDOW}, such as [3, 3]`,
  (value) => is.listOf(is.integer(1, LONGEST_WINDOW)).accepts(value) && (value as number[]).length <= 2,
);
export const isPadding = is.oneOf<Windowing['padding']>(['same', 'valid', 'circular']);

export function requireStrides(
  caller: string,
  window: readonly number[],
  strides: readonly number[],
): readonly number[] {
  if (strides.length === window.length) return strides;
  throw new RangeError(`${caller}: expected ${window.length} strides, one for each axis, got ${strides.length}.`);
}

export function outputSize({ window, strides, padding }: Windowing, size: number, axis: number): number {
  return Math.ceil((padding === 'valid' ? size - window[axis] + 1 : size) / strides[axis]);
}

/** How many cells of padding come before the first position. */
export function paddingBefore(how: Windowing, size: number, axis: number): number {
  return Math.max(0, (outputSize(how, size, axis) - 1) * how.strides[axis] + how.window[axis] - size) >> 1;
}

export function windowedSpace(how: Windowing, input: Signal): number[] {
  const space = requireSpace(input, how.window.length);
  const sizes = how.window.map((_, axis) =>
    space && !space.includes(UNKNOWN_AXES) ? outputSize(how, space[axis], axis) : NaN,
  );
  if (sizes.some((size) => size < 1))
    throw new Misplaced(
      `has a window of ${how.window.join(' × ')}, but its input is only ${space!.join(' × ')}. Use padding: 'same', or fewer layers.`,
    );
  return sizes;
}

/** See `assembly/shared/stencil.ts` for the layout of `taps`. */
export interface SlideStep extends Step {
  taps: Float64Array;
  tapCount: number;
  scale: number;
}

function slideAlong(how: Windowing, space: readonly number[], axis: number, moves: [boolean, boolean]): SlideStep {
  const [size, positions] = [space[axis], sizeOf(space)];
  const inner = axis === 0 ? positions / size : 1;
  const shifts = Array.from({ length: how.window[axis] }, (_, k) => k - paddingBefore(how, size, axis));
  // A circular window reaches a cell by one shift from some positions, and by a wrapped one from the others.
  const ways = (shift: number): number[] =>
    (how.padding === 'circular'
      ? [shift % size, (shift % size) - Math.sign(shift % size || 1) * size]
      : [shift]
    ).filter((way) => Math.abs(way) < size);
  const pairs = shifts.flatMap((shift) => {
    const [rows, columns] = moves.map((moved) => (moved ? ways(shift) : [0]));
    return rows.flatMap((row) => columns.map((column) => [row, column]));
  });
  const tapCount = 3 * Math.ceil(pairs.length / 3);
  const length = 2 * even(positions) + 2;
  if (tapCount * length > MOST_TAP_ENTRIES)
    throw new RangeError(
      `A window of ${how.window[axis]} over ${positions} positions is too large. Use smaller inputs.`,
    );
  const taps = new Float64Array((tapCount + 1) * length);
  const masks = new BigInt64Array(taps.buffer);
  pairs.forEach((pair, tap) =>
    pair.forEach((shift, side) => {
      taps[tap * length + side] = shift * inner;
      for (let position = 0; position < positions; position++) {
        const source = (Math.floor(position / inner) % size) + shift;
        if (source >= 0 && source < size) masks[tap * length + 2 + side * even(positions) + position] = -1n;
      }
    }),
  );
  return { op: 'slide', taps, tapCount, scale: 1 / how.window[axis] };
}

type PickStep = Step & { kept: Float64Array };

/** `directions` says, for each slide along an axis, whether it moves the row's position and the column's. */
export function windowSteps(
  how: Windowing,
  input: readonly number[],
  output: readonly number[],
  directions: [boolean, boolean][],
): Step[] {
  const slides = input.flatMap((_, axis) =>
    how.window[axis] === 1 ? [] : directions.map((moves) => slideAlong(how, input, axis, moves)),
  );
  if (output.every((size, axis) => size === input[axis])) return slides;
  const [width, step] = [output[1] ?? 1, input[1] ?? 1];
  const kept = tabulate(
    output[0] * width,
    (index) => Math.floor(index / width) * how.strides[0] * step + (index % width) * (how.strides[1] ?? 0),
  );
  return [...slides, { op: 'pick', kept } as PickStep];
}

export const WINDOW_RUNNERS = {
  slide({ taps, tapCount, scale }: SlideStep, pass: Pass): void {
    const { strip, tables } = pass;
    tables.set(taps);
    pass.transform((from, to) =>
      simd.functions.slide(
        from.byteOffset,
        to.byteOffset,
        strip.rows,
        strip.stride,
        tables.byteOffset,
        tapCount,
        scale,
      ),
    );
  },

  pick({ kept }: PickStep, pass: Pass): void {
    const { strip } = pass;
    const [rows, stride] = [strip.paired ? 1 : kept.length, even(kept.length)];
    pass.transform((from, to) => {
      for (let i = 0; i < rows; i++)
        for (let j = 0, start = kept[i] * strip.stride; j < kept.length; j++)
          to[i * stride + j] = from[start + kept[j]];
    });
    strip.reshape(rows, kept.length, strip.paired);
  },
};
