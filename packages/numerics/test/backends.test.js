import { block, random, rowOf, subBlock } from '@bochner/numerics';
import { loadBlas } from '@bochner/numerics/node';
import { describe, expect, test } from 'vitest';
import { normalMatrix, product, transposed } from '../../../test/support/matrices.js';
import * as operations from '../dist/linalg/operations.js';
import { portableBackend } from '../dist/linalg/portable.js';
import { cholesky, solveTriangular } from '../dist/linalg/triangular.js';

const source = random(1);
const BOTH = [false, true];
const SIZES = [1, 7, 50, 277];

/** The matrix as a rectangle inside a larger one full of NaN, so that any stray read or write shows. */
function embed(rows) {
  const whole = block(rows.length + 2, rows[0].length + 3);
  whole.data.fill(NaN);
  const inner = subBlock(whole, 1, 2, rows.length, rows[0].length);
  rows.forEach((values, row) => rowOf(inner, row).set(values));
  return inner;
}

const rowsOf = (matrix) => Array.from({ length: matrix.rows }, (_, row) => Array.from(rowOf(matrix, row)));
const lowerOf = (rows, above = 0) => rows.map((row, i) => row.map((value, j) => (j <= i ? value : above)));
const flip = (rows, flipped) => (flipped ? transposed(rows) : rows);
const combine = (scale, a, keep, b) => a.map((row, i) => row.map((value, j) => scale * value + keep * b[i][j]));

function positiveDefinite(size) {
  const a = normalMatrix(source, size, 2 * size + 3);
  return product(a, transposed(a));
}

// What the other packages call divides the work among threads, and must conform too.
const threaded = {
  product: (into, a, b, form) => operations.multiply(a, b, { ...form, into }),
  rankUpdate: (into, a, form) => operations.multiplyByTranspose(a, { ...form, into }),
  solveTriangular,
  cholesky,
};

test.runIf(process.env.CI)('CI has a native BLAS', () => expect(loadBlas()).toBeDefined());

for (const [name, backend] of Object.entries({ portable: portableBackend, native: loadBlas(), threaded })) {
  describe.runIf(backend).each(SIZES)(`${name} back end, size %i`, (size) => {
    test.each([1, size + 5])('product with %i columns', (columns) => {
      const [a, b, c] = [
        [size, size + 2],
        [size + 2, columns],
        [size, columns],
      ].map((shape) => normalMatrix(source, ...shape));
      const expected = product(a, b);
      for (const transposeA of BOTH) {
        for (const transposeB of BOTH) {
          const keep = transposeA ? 0 : 0.5;
          const into = embed(keep ? c : combine(NaN, c, 0, c));
          backend.product(into, embed(flip(a, transposeA)), embed(flip(b, transposeB)), {
            scale: -2,
            keep,
            transposeA,
            transposeB,
          });
          expect(rowsOf(into)).toAgreeWith(combine(-2, expected, keep, c), 1e-13);
          expect(into.data[columns]).toBeNaN();
        }
      }
    });

    test.each(BOTH)('rank update, transposed: %s', (transposeA) => {
      const [a, c] = [normalMatrix(source, size, 9), normalMatrix(source, size, size)];
      const into = embed(c);
      backend.rankUpdate(into, embed(flip(a, transposeA)), { scale: 3, keep: 1, transposeA });
      expect(lowerOf(rowsOf(into))).toAgreeWith(lowerOf(combine(3, product(a, transposed(a)), 1, c)), 1e-13);
    });

    test('Cholesky and triangular solves', () => {
      const a = positiveDefinite(size);
      const factor = embed(lowerOf(a, NaN));
      expect(backend.cholesky(factor)).toBe(true);
      const lower = lowerOf(rowsOf(factor));
      expect(product(lower, transposed(lower))).toAgreeWith(a, 1e-13);
      for (const side of ['left', 'right']) {
        for (const transpose of BOTH) {
          const b = flip(normalMatrix(source, size, transpose ? 5 : 131), side === 'right');
          const x = embed(b);
          backend.solveTriangular(factor, x, { side, transpose });
          expect(
            side === 'left' ? product(flip(lower, transpose), rowsOf(x)) : product(rowsOf(x), flip(lower, transpose)),
          ).toAgreeWith(b, 1e-12);
        }
      }
      expect(backend.cholesky(embed(a.with(size - 1, a[size - 1].with(0, NaN))))).toBe(false);
      a[size - 1][size - 1] = -1;
      expect(backend.cholesky(embed(a))).toBe(false);
    });
  });
}

test('matrices that do not fit are refused', () => {
  expect(() => operations.multiply(block(2, 3), block(2, 3))).toThrow('2 × 3, 2 × 3');
});

test.each(BOTH)('place copies a rectangle and nothing around it; transposed: %s', (isTransposed) => {
  const rows = normalMatrix(source, 37, 50);
  const target = embed(flip(rows, isTransposed).map((row) => row.map(() => 0)));
  operations.place(embed(rows), target, { transposed: isTransposed });
  expect(rowsOf(target)).toEqual(flip(rows, isTransposed));
  expect(target.data.filter(Number.isFinite).length).toBe(37 * 50);
});

test('a thin product is the same when taken in slices', () => {
  const [a, b] = [normalMatrix(source, 301, 700), normalMatrix(source, 700, 10)];
  expect(rowsOf(operations.multiply(embed(a), embed(b)))).toAgreeWith(product(a, b), 1e-12);
});

test.each([
  [535, 9, 541],
  [53, 1100, 13],
  [7, 331, 535],
])('the portable product of %i × %i × %i spans several blocks', (rows, depth, columns) => {
  const [a, b, c] = [
    normalMatrix(source, rows, depth),
    normalMatrix(source, depth, columns),
    normalMatrix(source, rows, columns),
  ];
  const [expected, square] = [combine(2, product(a, b), 3, c), lowerOf(product(a, transposed(a)), NaN)];
  for (const flipped of BOTH) {
    const [into, form] = [embed(c), { scale: 2, keep: 3, transposeA: flipped, transposeB: flipped }];
    portableBackend.product(into, embed(flip(a, flipped)), embed(flip(b, flipped)), form);
    expect(rowsOf(into)).toAgreeWith(expected, 1e-13);
    const lower = embed(square.map((row) => row.map(() => NaN)));
    portableBackend.rankUpdate(lower, embed(flip(a, flipped)), { ...form, scale: 1, keep: 0 });
    expect(lowerOf(rowsOf(lower))).toAgreeWith(lowerOf(square), 1e-13);
    expect(lower.data[1]).toBeNaN();
  }
});

test.each([
  [50, 512, 301],
  [5, 1024, 98],
])('the portable product of %i × %i × %i takes rows that lie end to end', (rows, depth, columns) => {
  const [a, b, c] = [
    [rows, depth],
    [depth, columns],
    [rows, columns],
  ].map((shape) => normalMatrix(source, ...shape));
  const packed = (matrix) => block(matrix.length, matrix[0].length, Float64Array.from(matrix.flat()));
  for (const transposeB of BOTH) {
    const into = packed(c);
    portableBackend.product(into, packed(a), packed(flip(b, transposeB)), {
      scale: 2,
      keep: 3,
      transposeA: false,
      transposeB,
    });
    expect(rowsOf(into)).toAgreeWith(combine(2, product(a, b), 3, c), 1e-12);
  }
});
