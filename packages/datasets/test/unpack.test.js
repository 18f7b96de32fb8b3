import { random } from '@bochner/numerics';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { unpackInto } from '../dist/files/binary.js';

const INTEGERS = ['u1', 'i1', 'u2', 'i2', 'i3', 'u4', 'i4'];
const rng = random(5);
const bytes = Buffer.from(Array.from({ length: 3_000_000 }, () => Math.floor(256 * rng.uniform())));

test('whole numbers of any width, order and spacing unpack as Buffer reads them', () => {
  const layouts = fc.record({
    order: fc.constantFrom('<', '>'),
    kind: fc.constantFrom(...INTEGERS),
    offset: fc.nat(17),
    count: fc.oneof(fc.nat(200), fc.integer({ min: 16_380, max: 33_000 })),
    skipped: fc.nat(16),
    runs: fc.integer({ min: 1, max: 4 }),
    scaling: fc.constantFrom({ gain: 1, shift: 0 }, { gain: -0.37, shift: 11.5 }),
  });
  const unpacksRightly = ({ order, kind, offset, count, skipped, runs, scaling }) => {
    const size = Number(kind[1]);
    const [stride, gap] = [size + skipped, count * (size + skipped) + 3];
    const read = `read${kind[0] === 'u' ? 'U' : ''}Int${order === '<' ? 'LE' : 'BE'}`;
    const values = new Float64Array(runs * count + 2).fill(NaN);
    unpackInto(values, 1, bytes, { type: order + kind, offset, count, stride, runs, gap, ...scaling });
    const expected = (at) =>
      scaling.shift + scaling.gain * bytes[read](offset + Math.floor(at / count) * gap + (at % count) * stride, size);
    expect(values.subarray(1, -1).findIndex((value, at) => value !== expected(at))).toBe(-1);
    expect([values[0], values.at(-1)]).toEqual([NaN, NaN]);
  };
  fc.assert(fc.property(layouts, unpacksRightly), { seed: 3, numRuns: 300 });
});
