// What a figure keeps of its examples, to show under the pointer.
import { type Examples, extent, type Label, pickRows, sizeOf, tabulate } from '@bochner/numerics';
import { type ExampleSet, PICTURE_LEVELS, type Pictures } from '../figure.js';
import { pack } from '../values.js';

const MAX_PIXELS = 160_000;
const MAX_PICTURE_SIDE = 64;
const LEAST_PICTURE_SIDE = 4;
const LEAST_FLAT_SIDE = 8;
const FEATURES_SHOWN = 4;
const EXAMPLES_TRIED = 50;

export type ImageShape = [height: number, width: number, channels: number];

/** The mean squared difference between features this far apart. */
function roughness({ data, shape }: Examples, lag: number): number {
  const size = data.length / shape[0];
  let total = 0;
  for (let row = 0; row < Math.min(shape[0], EXAMPLES_TRIED); row++)
    for (let at = row * size + lag; at < (row + 1) * size; at++) total += (data[at] - data[at - lag]) ** 2;
  return total / (size - lag);
}

/** A flat row counts as a square picture if pixels resemble those below them more than those half a row along. */
export function imageShapeOf(x: Examples, given?: readonly number[]): ImageShape | undefined {
  const own = x.shape.slice(1);
  const size = sizeOf(own);
  const [height, width, channels = 1, ...rest] = given ?? own;
  const isImage = width !== undefined && rest.length === 0 && (channels === 1 || channels === 3);
  if (given && !(isImage && sizeOf(given) === size))
    throw new RangeError(
      `plot: imageShape must be [height, width] or [height, width, 3] with ${size} values in all, got [${given.join(', ')}].`,
    );
  if (isImage && (given || Math.min(height, width) >= LEAST_PICTURE_SIDE)) return [height, width, channels];
  if (own.length > 1) return undefined;
  for (const depth of [1, 3]) {
    const side = Math.sqrt(size / depth);
    if (!Number.isInteger(side) || side < LEAST_FLAT_SIDE) continue;
    if (roughness(x, side * depth) < 0.7 * roughness(x, Math.floor(side / 2) * depth)) return [side, side, depth];
  }
  return undefined;
}

function picturesOf(data: Float64Array, [rows, columns, channels]: ImageShape, share: number): Pictures {
  const run = Math.ceil(
    Math.max(Math.sqrt(data.length / (share * MAX_PIXELS)), Math.max(rows, columns) / MAX_PICTURE_SIDE),
  );
  const [height, width] = [Math.ceil(rows / run), Math.ceil(columns / run)];
  const count = data.length / (rows * columns * channels);
  const [totals, counts] = [0, 0].map(() => new Float64Array(count * height * width * channels));
  data.forEach((value, at) => {
    const pixel = Math.floor(at / channels);
    const [line, column] = [Math.floor(pixel / columns), pixel % columns];
    const row = Math.floor(line / rows) * height + Math.floor((line % rows) / run);
    const cell = (row * width + Math.floor(column / run)) * channels + (at % channels);
    totals[cell] += value;
    counts[cell]++;
  });
  const means = totals.map((total, cell) => total / counts[cell]);
  const [low, high] = extent(means);
  const pixels = pack(means.map((value) => Math.round((PICTURE_LEVELS * (value - low)) / (high - low)) || 0));
  return { height, width, channels, pixels };
}

/** The examples at `indices`, with `share` of the room that a figure has for pictures. */
export function storeExamples(
  x: Examples,
  indices: number[],
  { labels, image, share = 1 }: { labels?: readonly Label[]; image?: ImageShape; share?: number },
): ExampleSet {
  const size = x.data.length / x.shape[0];
  const shown = Math.min(size, FEATURES_SHOWN);
  const feature = (at: number): number => x.data[indices[Math.floor(at / shown)] * size + (at % shown)];
  return {
    count: x.shape[0],
    indices: pack(Float64Array.from(indices)),
    labels: labels && indices.map((index) => labels[index]),
    ...(image
      ? { pictures: picturesOf(pickRows(x, indices).data, image, share) }
      : { features: { shown, of: size, values: pack(tabulate(indices.length * shown, feature)) } }),
  };
}
