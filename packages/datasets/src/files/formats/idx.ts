// The format of MNIST: two zero bytes, a type, the number of axes, their lengths, and the values, all big-endian.
import { existsSync } from 'node:fs';
import { sizeOf } from '@bochner/numerics';
import { arrayFields, slicerOf } from '../binary.js';
import { tableOfFields } from '../memory-table.js';
import { readWhole, requireBytes } from '../source.js';
import type { Format } from '../table.js';

const TYPES: Record<number, string> = { 8: '>u1', 9: '>i1', 11: '>i2', 12: '>i4', 13: '>f4', 14: '>f8' };

export const idx: Format = {
  matches: (start, name) =>
    start.startsWith('\0\0') &&
    start.charCodeAt(2) in TYPES &&
    start[3] > '\0' &&
    start[3] < '\x05' &&
    !name.endsWith('.bin'),

  open(source) {
    const bytes = readWhole(source);
    const [type, offset] = [TYPES[bytes[2]], 4 + 4 * bytes[3]];
    requireBytes(bytes.length, offset, 'its header');
    const shape = Array.from({ length: bytes[3] }, (_, axis) => bytes.readUInt32BE(4 + 4 * axis));
    requireBytes(bytes.length, offset + sizeOf(shape) * Number(type[2]), `its ${shape.join(' × ')} values`);
    if (sizeOf(shape) === 0) throw new Error('the file holds no data.');
    const slicer = { ...slicerOf(bytes, type, offset), isRaw: type === '>u1' };
    // Images get an axis of one channel, as convolutions need.
    const fields = arrayFields(undefined, shape.length === 3 ? [...shape, 1] : shape, slicer);
    const path = source.path.replace(/images([-.])idx3(?=[^/\\]*$)/, 'labels$1idx1');
    return { ...tableOfFields(fields), labels: path !== source.path && existsSync(path) ? { path } : undefined };
  },
};
