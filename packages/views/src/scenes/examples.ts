import { tabulate } from '@bochner/numerics';
import { type ExampleSet, PICTURE_LEVELS, type Pictures, type SheetView } from '../figure.js';
import { unpack } from '../values.js';
import { namedTicks } from './axes.js';
import { formatNumber } from './format.js';
import { LIMITS, requireAtMost, requireCells } from './limits.js';
import type { Part, Picture } from './scene.js';

/** Which example this is, its label, and its first features. */
export function describeExample({ indices, labels, features }: ExampleSet, place: number): string {
  const name = `example ${unpack(indices)[place]}${labels ? `, label ${labels[place]}` : ''}`;
  if (!features) return name;
  const own = unpack(features.values).subarray(place * features.shown, (place + 1) * features.shown);
  const written = Array.from(own, (value) => formatNumber(value, 4)).join(', ');
  return `${name}: ${features.of > 1 ? `(${written}${features.of > features.shown ? ', …' : ''})` : written}`;
}

/** Rows of pictures with `gap` clear pixels after each. */
function tile({ indices, pictures }: ExampleSet, rows: number[][], gap: number): Picture {
  const { height, width, channels, pixels } = pictures as Pictures;
  const values = requireCells(unpack(pixels), unpack(indices).length * height * width * channels);
  const across = Math.max(...rows.map((row) => row.length)) * (Number(width) + gap);
  const down = rows.length * (Number(height) + gap);
  requireAtMost('pixels', across * down, LIMITS.cells);
  const data = new Uint8ClampedArray(4 * across * down);
  rows.forEach((places, row) =>
    places.forEach((place, column) => {
      for (let pixel = 0; pixel < height * width; pixel++) {
        const top = row * (Number(height) + gap) + Math.floor(pixel / width);
        const at = 4 * (top * across + column * (Number(width) + gap) + (pixel % width));
        for (let colour = 0; colour < 3; colour++)
          data[at + colour] =
            (255 * values[(place * height * width + pixel) * channels + (colour % channels)]) / PICTURE_LEVELS;
        data[at + 3] = 255;
      }
    }),
  );
  return { width: across, height: down, data };
}

export function pictureOf(set: ExampleSet, place: number): Picture[] {
  return set.pictures ? [tile(set, [[place]], 0)] : [];
}

export function sheetScene({ examples, rows }: SheetView): Part {
  const paint = tile(
    examples,
    rows.map(({ places }) => places),
    Math.ceil(examples.pictures!.width / 20),
  );
  const columns = Math.max(...rows.map(({ places }) => places.length));
  const placeAt = (row: number, column: number): number | undefined => rows[row].places[column];
  const indices = unpack(examples.indices);
  const x = { title: 'Examples', domain: [0, columns] as const, ticks: [], link: 'sheet x' };
  const y = {
    title: rows[0].name ? 'Label' : '',
    domain: [0, rows.length] as const,
    reverse: true,
    ticks: namedTicks(
      rows.map(({ name }) => name),
      0.5,
    ),
    link: 'sheet y',
  };
  const raster = {
    rows: rows.length,
    columns,
    x: x.domain,
    y: y.domain,
    values: tabulate(
      rows.length * columns,
      (at) => indices[placeAt(Math.floor(at / columns), at % columns) ?? -1] ?? NaN,
    ),
    paint,
    place: (row: number, column: number): [string, number] => [String(rows[row].name), column],
    describe(row: number, column: number): [string, string][] {
      const place = placeAt(row, column);
      return place === undefined ? [] : [['', describeExample(examples, place)]];
    },
    pictures(row: number, column: number): Picture[] {
      const place = placeAt(row, column);
      return place === undefined ? [] : pictureOf(examples, place);
    },
  };
  return { panels: [{ x, y, aspect: paint.height / paint.width, layers: [], raster }], palette: [], captions: [] };
}
