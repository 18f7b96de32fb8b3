import fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { evaluate } from '../../../test/support/processes.js';
import * as coursework from '../dist/index.js';

const { check, converges, draws, examples, holds, isEigenfunction, isGradient, isKernel, mark, matches, solves } =
  coursework;
const { add, dot, eigen, matMul, matrixFunction, matVec, scale, solve, sum, transpose } = coursework;

const feedback = (one) => one.run(draws(7));
afterEach(() => vi.restoreAllMocks());

describe('matches', () => {
  const inputs = (draw) => ({ A: draw.matrix(3, 3), s: draw.uniform(1.1, 1.4) });
  const product = (answer, options) =>
    feedback(matches(answer, { inputs, expected: ({ A, s }) => scale(s * s, A), ...options }));
  const entrywise = (change) => (A, s) => A.map((row) => row.map((entry) => change(s * s * entry, s)));

  it('takes any kind of array, rounding errors, and an answer that overwrites its inputs', () => {
    expect(product((A, s) => A.map((row) => Float32Array.from(row, (entry) => entry * s * s)))).toBeUndefined();
    expect(
      product((A, s) => A.map((row) => (row.forEach((entry, i) => (row[i] = entry * s * s)), row))),
    ).toBeUndefined();
  });

  it.each([
    [entrywise((value) => -value), 'The sign is wrong.'],
    [(A, s) => scale(s * s, transpose(A)), 'transpose'],
    [entrywise((value) => 3 * value), 'division by A.length'],
    [(A) => A, 'multiplication by s²'],
    [entrywise((value, s) => value - s * s), 'term s² missing'],
    [entrywise((value) => 1.7 * value), '1.7 times'],
    [entrywise((value) => value + 0.3), 'off by 0.3'],
    [entrywise((value) => value * (1 + 1e-4)), 'expected'],
    [(A) => A[0], 'should have the shape 3 × 3, not 3 entries'],
    [entrywise(() => NaN), 'index out of range'],
    [() => {}, 'return missing'],
    [() => [], 'must be a number'],
    [() => '1', 'must be a number'],
    [async (A) => A, 'a promise'],
    [(A) => A.rows.length, 'Cannot read properties'],
    [3, 'in place of a function'],
  ])('names slip %#', (answer, hint) => expect(product(answer)).toContain(hint));

  it('shows the input, what was expected and what came, and prefers a hint of its own', () => {
    const one = matches((x) => x + 3, {
      inputs: () => ({ x: 1.5, y: [1, 2] }),
      expected: ({ x }) => x,
      slips: { 'Leave x alone.': ({ x }) => x + 3 },
    });
    expect(feedback(one)).toBe(
      'input     x = 1.5\n          y = [1, 2]\nexpected  1.5\ngot       4.5\nhint      Leave x alone.',
    );
  });

  it('judges alike at any scale, and never passes a test that expects NaN', () => {
    fc.assert(
      fc.property(fc.integer({ min: -100, max: 100 }), (power) => {
        const options = { inputs: (draw) => ({ x: draw.uniform(1, 2) }), expected: ({ x }) => x * 10 ** power };
        expect(feedback(matches((x) => x / 10 ** -power, options))).toBeUndefined();
        expect(feedback(matches(() => 0, options))).toContain('expected');
      }),
    );
    expect(product((A) => A, { expected: () => NaN })).toContain('The test is at fault');
  });

  it('refuses a test that is written wrongly', () => {
    expect(() => matches(Math.sin, { inputs })).toThrow('expected must be a function');
    expect(() => product(Math.sin, { tolerence: 1 })).toThrow("unknown option 'tolerence'");
    expect(() => product(Math.sin, { inputs: () => [1] })).toThrow('arguments by name');
    expect(() => examples(Math.sin, [])).toThrow('list of pairs');
    expect(() => mark()).toThrow('one or more checks');
    expect(() => check(false)).toThrow('one or more checks');
  });
});

describe('properties', () => {
  const quartic = { inputs: (draw) => ({ x: draw.vector(3) }), of: ({ x }) => dot(x, x) ** 2 };
  const points = { inputs: (draw) => ({ points: draw.vector(6) }) };
  const shift = {
    inputs: (draw) => ({ x: draw.normal() }),
    operator: (f, { x }) => f(x + 1),
    eigenvalue: () => Math.E,
  };
  const logistic = { inputs: (draw) => ({ t: draw.uniform(0, 3) }), start: () => 0.5, slope: (y) => y * (1 - y) };
  const differences = (formula) =>
    converges({ error: (h) => formula(h) - Math.cos(1), sizes: [0.1, 0.05, 0.01], order: 2 });
  const isEven = (f) =>
    holds({
      title: 'is even',
      inputs: (draw) => ({ x: draw.normal() }),
      claim: ({ x }) => f(x) === f(-x) || 'It is odd.',
    });

  it.each([
    isGradient((x) => scale(4 * dot(x, x), x), quartic),
    isGradient((W) => W.map(() => [1, 1]), {
      inputs: (draw) => ({ W: draw.matrix(2, 2) }),
      of: ({ W }) => sum(W.flat()),
    }),
    isGradient(Math.cos, { inputs: (draw) => ({ x: draw.normal() }), of: ({ x }) => Math.sin(x) }),
    isKernel((x, z) => x * z, points),
    isKernel((x, z) => matMul([[1], [x]], [[1, z]]), points),
    isEigenfunction((x) => -1e-9 * Math.exp(x), shift),
    solves((t) => (1 + Math.tanh(t / 2)) / 2, logistic),
    differences((h) => (Math.sin(1 + h) - Math.sin(1 - h)) / (2 * h)),
    isEven(Math.abs),
  ])('pass right answer %#', (one) => expect(feedback(one)).toBeUndefined());

  it.each([
    [isGradient((x) => scale(2 * dot(x, x), x), quartic), 'multiplication by 2'],
    [isKernel((x, z) => Math.exp(x - z), points), 'K(z, x) = K(x, z)'],
    [isKernel((x, z) => matMul([[1], [x]], [[z, 1]]), points), 'K(x, z)ᵀ'],
    [isKernel((x, z) => Math.exp(Math.abs(x - z)), points), 'negative eigenvalue'],
    [isKernel((x, z) => -x * z, points), 'The sign is wrong.'],
    [isKernel(() => 0, points), 'zero for every pair'],
    [isKernel((x, z) => [x, z], points), 'square matrix'],
    [isEigenfunction((x) => 2 ** x, shift), 'which is 2 · f'],
    [isEigenfunction((x) => (x < 1.5 ? Math.exp(x) : 1), { ...shift, inputs: () => ({ x: 0 }) }), 'at 1\n'],
    [isEigenfunction(() => 0, shift), 'zero everywhere'],
    [solves((t) => (t === 0 ? 0.5 : 0), logistic), 'by following the equation'],
    [solves(() => 1, logistic), 'the value at time 0'],
    [solves((t) => 1 / (1 + Math.exp(t)), logistic), 'The sign is wrong.'],
    [differences((h) => (Math.sin(1 + h) - Math.sin(1)) / h), 'size^1.01'],
    [differences(() => Math.cos(1)), '[0, 0, 0]'],
    [isEven(Math.sin), 'It is odd.'],
    [holds({ title: 'returns nothing', inputs: () => ({}), claim() {} }), 'not so'],
  ])('fail wrong answer %#', (one, hint) => expect(feedback(one)).toContain(hint));
});

it('in a notebook, reports every check and then fails the cell', () => {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  const [right, wrong] = [2, 3].map((value) => examples(Math.sqrt, [[{ x: 4 }, value]]));
  expect(() => mark(wrong, right)).toThrow(/1 of 2 failed[^]*expected {2}3/);
  expect(log.mock.calls).toEqual([['✓ For marks: gives the worked example']]);
});

it('has linear algebra that is right, and refuses sizes that do not fit', () => {
  const A = [
    [2, 1],
    [1, 2],
  ];
  expect(
    solve(
      [
        [0, 1],
        [2, 1],
      ],
      [3, 5],
    ),
  ).toAgreeWith([1, 3]);
  expect(eigen(A).values).toAgreeWith([3, 1]);
  expect(matVec(A, eigen(A).vectors[0])).toAgreeWith(scale(3, eigen(A).vectors[0]));
  expect(matrixFunction(A, (value) => value ** 2)).toAgreeWith([
    [5, 4],
    [4, 5],
  ]);
  expect(() => add(A, [1, 2])).toThrow('two arrays of one length');
  expect(() => matMul(A, [[1, 2]])).toThrow('2 × 2 times 1 × 2');
  expect(() =>
    solve(
      [
        [1, 1],
        [1, 1],
      ],
      [1, 2],
    ),
  ).toThrow('singular');
  expect(() =>
    eigen([
      [1, 2],
      [0, 1],
    ]),
  ).toThrow('symmetric');
});

it('loads neither the compiler nor the kernel for a student', async () => {
  const loaded = await evaluate(`
    import { createRequire } from 'node:module';
    await import('bochner/coursework');
    console.log(JSON.stringify(Object.keys(createRequire(import.meta.url).cache)));`);
  expect(loaded.filter((file) => /tslab|zeromq|papaparse|vega/.test(file))).toEqual([]);
});
