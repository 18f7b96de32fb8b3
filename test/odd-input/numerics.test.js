import * as b from 'bochner';
import { describe, expect, test } from 'vitest';
import { EXAMPLES, good, rows, SERIES, testOddInput } from '../support/odd-input.js';

const { x: examples } = b.dataset({ x: rows, y: good.slice(0, rows.length) });
const briefly = { draws: 100, warmup: 20, chains: 1 };

function normal(position, gradient) {
  gradient.set(position.map((value) => -value));
  return position.reduce((total, value) => total - value ** 2 / 2, 0);
}

describe('odd examples', () => {
  const calls = {
    // An array may hold NaN, which marks a gap.
    ndarray: (x) => b.ndarray(x).toArray().length,
    toMatrix: (x) => b.ndarray(x).toMatrix().rows,
    followedBy: (x) => examples.followedBy(x),
  };
  testOddInput(calls, rows, EXAMPLES);
});

describe('odd vectors', () => {
  const calls = { nuts: (initial) => b.nuts(normal, { initial: initial?.slice?.(0, 6), ...briefly }).draws };
  testOddInput(calls, good, SERIES);
});

const NOT_COUNTS = { negative: -1, fraction: 1.5, NaN, infinite: Infinity, absurd: 1e12, text: '2', null: null };
const TAKES_A_COUNT = {
  linspace: (count) => b.linspace(0, 1, count),
  ndarray: (size) => b.ndarray([1, 2], [size]),
  get: (index) => b.ndarray([1, 2, 3]).get(index),
  pick: (index) => examples.pick([index]),
  normals: (count) => b.random().normals(count),
  permutation: (count) => b.random().permutation(count),
  'nuts: chains': (chains) => b.nuts(normal, { initial: [0], ...briefly, chains }).draws,
  'nuts: warmup': (warmup) => b.nuts(normal, { initial: [0], ...briefly, warmup }).draws,
};

describe('odd counts', () => {
  testOddInput(TAKES_A_COUNT, 2, { ...NOT_COUNTS, zero: 0, nothing: undefined });

  test.each(Object.entries(TAKES_A_COUNT))('%s refuses them', (_, call) => {
    for (const count of Object.values(NOT_COUNTS)) expect(() => call(count), String(count)).toThrow();
  });
});

describe('odd numbers', () => {
  const NUMBERS = { zero: 0, NaN, infinite: Infinity, huge: 1e308, tiny: 1e-308, text: 'a', nothing: undefined };
  const calls = {
    linspace: (end) => b.linspace(-1, end, 5),
    'random: seed': (seed) => b.random(seed).uniform(),
    'random: stream': (stream) => b.random(0, stream).normal(),
    gamma: (shape) => b.random().gamma(shape),
    'ndarray: shape': (shape) => b.ndarray([1, 2], shape === 2 ? [2] : shape),
    'nuts: density': (density) => b.nuts(density === 2 ? normal : density, { initial: [0], ...briefly }).draws,
  };
  testOddInput(calls, 2, NUMBERS);
});

test('examples of another shape cannot follow', () => {
  expect(() => examples.followedBy([1])).toThrow('shape');
});

test('an array that holds itself is refused', () => {
  const endless = [];
  endless.push(endless);
  expect(() => b.ndarray(endless)).toThrow(/ndarray/);
});
