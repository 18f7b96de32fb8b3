import { toBundle } from '@bochner/views';
import * as b from 'bochner';
import * as c from 'bochner/coursework';
import { describe, expect, test } from 'vitest';
import { toSvg } from '../../packages/views/dist/output/images.js';
import { sceneOf } from '../../packages/views/dist/scenes/index.js';
import { EXAMPLES, good, rows, SERIES, testOddInput } from '../support/odd-input.js';

const net = b.mlp({ hiddenLayers: 2, biasStd: 0.1 });
const y = good.slice(0, rows.length);
const XY = { x: 'x', y: 'y' };

/** What a reader is told, and the ranges of the axes. */
const shown = (figure) => [figure.description, sceneOf(figure).panels.map(({ x, y }) => [x.domain, y.domain])];
const recordsOf = (values) => (Array.isArray(values) ? values.map((y, x) => ({ x, y })) : values);

testOddInput(
  {
    plot: (x) => shown(b.plot(x === good ? b.series(x) : x)),
    'plot of a series': (x) => shown(b.plot(b.series(x))),
    'plot of a spectrum': (x) => shown(b.plot(b.welch(x))),
    'plot of a spectrogram': (x) => shown(b.plot(b.spectrogram(x, { segment: 16 }))),
    'plot of a posterior': (x) => shown(b.plot(b.bayesianAr(x, { order: 2, draws: 100 }))),
    chart: (x) => shown(b.chart(recordsOf(x), XY)),
    'chart along x': (x) => shown(b.chart(recordsOf(x), { x: 'y', y: 'x', mark: 'point', xScale: 'log' })),
    'chart of bars': (x) => shown(b.chart(recordsOf(x), { ...XY, mark: 'bar' })),
    'explore of a series': (x) => b.explore(x, { order: 2 }).summary,
  },
  good,
  SERIES,
);

testOddInput(
  {
    'plot of a matrix': (x) => shown(b.plot(net.ntk.gram(x), { order: 'cluster' })),
    'plot of a data set': (x) => shown(b.plot(b.dataset({ x }))),
    'plot of a Gaussian process': (x) => shown(b.plot(b.gpRegression(b.matern(), { x, y }, { noiseVariance: 0.1 }))),
    'explore of a network': (x) => b.explore(net, x, y).summary,
  },
  rows,
  EXAMPLES,
);

test.each([1e-300, 1e-30, 1e30, 1e300])('a curve of the size %d is drawn as one of size 1', async (factor) => {
  const figure = b.chart(
    good.map((y, x) => ({ x: factor * x, y: factor * y })),
    XY,
  );
  const [{ x, y }] = sceneOf(figure).panels[0].layers;
  expect(y.map((value) => value / factor)).toAgreeWith(good, 1e-4);
  expect(x.map((value) => value / factor)).toAgreeWith([...good.keys()], 1e-4);
  expect(await toSvg(figure)).not.toMatch(/NaN|Infinity/);
});

test('a log axis holds all powers of ten, as a loss that diverges needs', async () => {
  const figure = b.chart(recordsOf([1e-300, 1, 1e300]), { ...XY, yScale: 'log' });
  expect(sceneOf(figure).panels[0].y.domain).toEqual([1e-300, 1e300]);
  expect(await toSvg(figure)).toContain('>10²');
});

test.each([
  ['the largest floats', [-1.7e308, 1.7e308], {}],
  ['the smallest floats', [5e-324, 1e-323], {}],
  ['neighbouring floats', [1, 1 + 2 ** -52], {}],
  ['a narrow range', [-1e100, 1e100], { yRange: [0, 1e-100] }],
  ['a wide range', [0, 1], { yRange: [-1.7e308, 1.7e308] }],
  ['a range beside the data', [0, 1], { xRange: [1e9, 1e9 + 1] }],
])('%s are drawn or refused', async (_, ends, options) => {
  const drawing = async () => {
    const figure = b.chart(recordsOf(good.map((_, at) => ends[at % 2])), { ...XY, ...options });
    await toBundle(figure);
    return toSvg(figure);
  };
  expect(await drawing().catch(({ message }) => message.replace(/^This figure cannot.*/, '<svg'))).toMatch(
    /^<svg(?!.*(NaN|Infinity))/,
  );
});

test.each([
  [() => b.plot(b.series(good), { width: 1e12 }), 'width must be'],
  [() => b.plot(b.series(good), { height: NaN }), 'height must be'],
  [() => b.plot(Array(1e6).fill(b.series(good))), 'expected 1 to 8'],
  [() => b.plot(net.ntk.gram(rows), { imageShape: [1e12, 1e12] }), 'imageShape must be'],
  [() => b.plot(Array(8).fill(b.plot(Array(8).fill(b.plot(b.series(good)))))), 'panels, and the limit is 32'],
  [() => b.chart(recordsOf(good), { ...XY, color: 'x' }), 'at most 20 fit'],
  [() => b.chart(Array(3), XY), 'expected a list of records'],
  [() => b.chart(recordsOf(good)), 'expected an object of options'],
  [() => b.explore(good, { order: 1e12 }), 'order must be'],
])('an absurd call is refused: %#', (call, message) => expect(call).toThrow(message));

describe('coursework', () => {
  const draw = c.draws(1);
  // As in a formula, NaN among the inputs goes through to the result.
  const finite = (inputs) =>
    Object.fromEntries(Object.entries(inputs).filter(([name]) => !/NaN|infinite|huge/.test(name)));
  const gram = (x) => (x === rows ? c.matMul(c.transpose(x), x) : x);
  testOddInput(
    {
      sum: c.sum,
      norm: c.norm,
      diagonal: c.diagonal,
      dot: (x) => c.dot(x, x),
      add: (x) => c.add(x, x),
      subtract: (x) => c.subtract(x, x),
      scale: (x) => c.scale(2, x),
      matVec: (x) => c.matVec([good], x),
    },
    good,
    finite(SERIES),
  );
  testOddInput(
    {
      transpose: c.transpose,
      matVec: (x) => c.matVec(x, [1, 2]),
      matMul: (x) => c.matMul(x, c.identity(2)),
      solve: (x) => c.solve(gram(x), [1, 2]),
      eigen: (x) => c.eigen(gram(x)),
      matrixFunction: (x) => c.matrixFunction(gram(x), Math.abs),
    },
    rows,
    {
      ...finite(EXAMPLES),
      singular: [
        [1, 1],
        [1, 1],
      ],
      vector: [1, 2],
    },
  );

  test('a norm is right at any scale', () => {
    for (const factor of [1e-200, 1e200]) expect(c.norm([3 * factor, 4 * factor])).toAgreeWith(5 * factor, 1e-14);
  });

  test.each([-1, 1.5, NaN, 1e12, undefined])('the size %d is refused', (size) => {
    for (const make of [
      c.range,
      c.identity,
      draw.vector,
      draw.positiveDefinite,
      (rows) => draw.matrix(rows, 2),
      (count) => draw.spaced(count, 0, 1),
    ])
      expect(() => make(size)).toThrow('a whole number from 0 to');
  });

  test('a check refuses absurd options, and fails an answer that is no number', () => {
    const options = { inputs: () => ({ x: 1 }), expected: () => 1 };
    expect(() => c.matches(Math.abs, { ...options, trials: 1e12 })).toThrow('trials must be');
    for (const [name, answer] of Object.entries(SERIES).filter(([name]) => name !== 'one point'))
      expect(c.matches(() => answer, options).run(draw), name).toMatch(/^got /m);
  });
});
