import {
  allocate,
  copyInto,
  copyOf,
  is,
  ndarray,
  pickRows,
  random,
  readOptions,
  tabulate,
  toExamples,
} from '@bochner/numerics';
import { Matrix } from 'ml-matrix';
import { expect, test } from 'vitest';

const rows = [
  [1, 2, 3],
  [4, 5, 6],
];

test('every kind of input gives the same array', () => {
  const tensor = { shape: [2, 3], dataSync: () => Float32Array.from(rows.flat()) };
  for (const input of [
    rows,
    rows.map((row) => Int16Array.from(row)),
    new Matrix(rows),
    tensor,
    ndarray(rows.flat(), [2, 3]),
  ]) {
    expect(ndarray(input).toArray()).toEqual(rows);
  }
  expect(ndarray(rows).get(1, 0)).toBe(4);
  expect(ndarray(rows).toMatrix().transpose().to2DArray()).toEqual([
    [1, 4],
    [2, 5],
    [3, 6],
  ]);
});

test('an array does not share memory with its input', () => {
  const input = Float64Array.of(1, 2);
  ndarray(input).data[0] = 9;
  expect(input[0]).toBe(1);
});

test('bad input is named by its place', () => {
  expect(() => toExamples('x', [[1, 2], [3]])).toThrow('x[1] must be a row of length 2');
  expect(() =>
    toExamples('x', [
      [1, 2],
      [3, '4'],
    ]),
  ).toThrow("x[1][1] must be a number, got '4'");
  expect(() =>
    toExamples('x', [
      [1, 2],
      [NaN, 4],
    ]),
  ).toThrow('x[1][0] must be a finite number');
  expect(() => toExamples('x', [])).toThrow('x is empty');
  expect(() => toExamples('x', Promise.resolve())).toThrow('await');
  expect(() => ndarray([1, 2, 3], [2, 2])).toThrow('3 values do not fill');
  expect(() => ndarray(rows).get(0, 3)).toThrow('no index');
});

test('options get their defaults, and wrong or unknown ones are refused', () => {
  const rules = { level: is.probability.or(0.95), order: is.integer(1).needed() };
  expect(readOptions('f', { order: 2 }, rules)).toEqual({ level: 0.95, order: 2 });
  expect(() => readOptions('f', { order: 2, level: 95 }, rules)).toThrow('f: level must be a number between 0 and 1');
  expect(() => readOptions('f', { order: 2, levle: 0.9 }, rules)).toThrow(
    "unknown option 'levle'. The options are level, order",
  );
  expect(() => readOptions('f', {}, rules)).toThrow('order must be');
});

test('a long copy lands where it should, also within one array', () => {
  const ramp = copyOf(tabulate(9001, (index) => index));
  const target = copyInto(allocate(9005), ramp, 3);
  expect([...target]).toEqual([0, 0, 0, ...ramp, 0]);
  expect(() => copyInto(target, ramp, 5)).toThrow(RangeError);
  expect([...copyInto(target, target.subarray(3, 9004), 4)]).toEqual([0, 0, 0, 0, ...ramp]);
});

test.each([1, 7, 301])('rows of %i are picked in runs, repeats and any order', (columns) => {
  const rows = Math.ceil(3e5 / columns);
  const whole = ndarray(
    tabulate(rows * columns, (index) => index),
    [rows, columns],
  );
  const source = random(columns);
  const indices = [0];
  while (indices.length < rows)
    indices.push(source.uniform() < 0.97 ? (indices.at(-1) + 1) % rows : Math.floor(rows * source.uniform()));
  const { data } = pickRows(whole, indices);
  expect(data.findIndex((value, at) => value !== indices[Math.floor(at / columns)] * columns + (at % columns))).toBe(
    -1,
  );
});
