// Records of one label (CIFAR-10) or a coarse and a fine one (CIFAR-100), and then the red, green and blue planes.
import { room, unpack } from '../binary.js';
import { tableOfFields } from '../memory-table.js';
import { readWhole } from '../source.js';
import type { Format } from '../table.js';

const [SIDE, COLOURS] = [32, 3];
const PLANE = SIDE * SIDE;
const VARIANTS = [{ label: 10 }, { coarse: 20, label: 100 }].map((classes) => Object.entries(classes));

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
      const values = room(Math.min(most, count) * COLOURS * PLANE);
      for (let to = 0, record = labels.length; to < values.length; record += stride)
        for (let pixel = 0; pixel < PLANE; pixel++)
          for (let colour = 0; colour < COLOURS; colour++) values[to++] = bytes[record + colour * PLANE + pixel];
      return values;
    };
    const labelFields = labels.map(([name], offset) => ({
      name,
      values: (most = count) => unpack(bytes, { type: '|u1', offset, count: Math.min(most, count), stride }),
    }));
    const fields = [{ name: 'image', shape: [SIDE, SIDE, COLOURS], values: images }, ...labelFields];
    return { ...tableOfFields(fields, (row) => `record ${row + 1}`), labels: { column: 'label' } };
  },
};
