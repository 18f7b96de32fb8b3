// Records of one label (CIFAR-10) or a coarse and a fine one (CIFAR-100), and then the red, green and blue planes.
import { block, type Filling, fillRows, rowsOfTile, type Task } from '@bochner/numerics';
import { unpack } from '../binary.js';
import { type Field, tableOfFields } from '../memory-table.js';
import { readWhole } from '../source.js';
import type { Format } from '../table.js';

const [SIDE, COLOURS] = [32, 3];
const PLANE = SIDE * SIDE;
const VARIANTS = [{ label: 10 }, { coarse: 20, label: 100 }].map((classes) => Object.entries(classes));

function interleave(bytes: Uint8Array, from: number, into: Float64Array, to: number): void {
  for (const end = from + PLANE; from < end; from++, to += COLOURS) {
    into[to] = bytes[from];
    into[to + 1] = bytes[from + PLANE];
    into[to + 2] = bytes[from + 2 * PLANE];
  }
}

export const cifarTile: Task<Filling & { records: Uint8Array; stride: number }> = {
  module: import.meta.url,
  name: 'cifarTile',
  run(input, tile) {
    const [{ records, stride, into }, [first, end]] = [input, rowsOfTile(input, tile)];
    for (let record = first; record < end; record++)
      interleave(records, record * stride, into.data, record * into.columns);
  },
};

export const cifar: Format = {
  matches: (_, name) => name.endsWith('.bin'),

  open(source) {
    const bytes = readWhole(source);
    const sizeOf = (labels: unknown[]): number => labels.length + COLOURS * PLANE;
    const labels = VARIANTS.find((variant) => {
      for (let at = 0; at + variant.length <= bytes.length; at += sizeOf(variant))
        if (variant.some(([, classes], place) => bytes[at + place] >= classes)) return false;
      return true;
    });
    if (!labels || bytes.length === 0) throw new Error('a .bin file must hold CIFAR records, and this one does not.');
    const stride = sizeOf(labels);
    const count = Math.floor(bytes.length / stride);
    if (bytes.length % stride > 0)
      throw new Error(
        `it is cut short: CIFAR record ${count + 1} has ${bytes.length % stride} of its ${stride} bytes.`,
      );
    const images = (most = count): Float64Array => {
      const [values, records] = [block(Math.min(most, count), COLOURS * PLANE), bytes.subarray(labels.length)];
      fillRows(cifarTile, { records, stride }, values, [records]);
      return values.data;
    };
    const labelFields = labels.map(([name], offset) => ({
      name,
      values: (most = count) => unpack(bytes, { type: '|u1', offset, count: Math.min(most, count), stride }),
    }));
    const fields = [{ name: 'image', shape: [SIDE, SIDE, COLOURS], values: images }, ...labelFields].map(
      (field): Field => ({ ...field, type: 'number', isRaw: true }),
    );
    return { ...tableOfFields(fields, { place: (row) => `record ${row + 1}` }), labels: { column: 'label' } };
  },
};
