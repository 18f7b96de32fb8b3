import { readdirSync, readFileSync } from 'node:fs';
import { toBundle, withNames } from '@bochner/views';
import * as bochner from 'bochner';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readExplorer } from '../dist/explorers/check.js';
import { codeOf } from '../dist/explorers/code.js';
import { compute } from '../dist/explorers/compute.js';
import { PLOTS, timeOf } from '../dist/explorers/recipe.js';
import { packExactly, unpack } from '../dist/values.js';

const { conv, dense, explore, flatten, mlp, plot, relu, repeat, residual, serial, series } = bochner;
const FIXTURES = new URL('../../../test/fixtures/explorers/', import.meta.url);

const years = await bochner.sunspots();
const source = bochner.random(1);
const train = { x: bochner.ndarray(source.normals(36), [12, 3]), y: source.normals(12) };
const images = bochner.ndarray(source.normals(12 * 16), [12, 4, 4, 1]);

const stored = (explorer) => readExplorer(JSON.parse(JSON.stringify(explorer)));
const fixture = (name) => JSON.parse(readFileSync(new URL(name, FIXTURES), 'utf8'));
const set = ({ subject }, settings) => ({ ...subject, settings: { ...subject.settings, ...settings } });

/** Runs copied code with only its imports and these variables, and gives the value of `wanted`. */
function run(code, variables, wanted) {
  const body = code.replace(/^import (.*) from 'bochner';/, 'const $1 = bochner;');
  return new Function('bochner', ...Object.keys(variables), `{ ${body}\nreturn ${wanted}; }`)(
    bochner,
    ...Object.values(variables),
  );
}

describe('a series', () => {
  test('a setting gives what bayesianAr gives', () => {
    const prior = { lambda: 2, alpha: 1, beta: 3 };
    const direct = bochner.bayesianAr(years.slice({ from: 1750, to: 1900 }), { order: 9, prior, draws: 500 });
    const { figures, summary, subject } = explore(years, { from: 1750, to: 1900, order: 9, prior });
    expect(subject.settings).toMatchObject({ first: 50, last: 200 });
    expect(figures).toEqual([plot(direct, { controls: false })]);
    expect(summary).toBe(`151 samples. Log evidence ${direct.closedForm.logEvidence.toFixed(1)}.`);
  });

  const gappy = years.values.map((value, index) => (index % 31 === 7 ? NaN : value));
  const awkward = series(years.values, { fs: 365.25 / 7, start: 1958.2411, name: 'it\'s "odd" `${x}`\n' });

  test.each([
    [
      'named',
      years,
      { years },
      { first: 20, last: 250, order: 4, prior: 'gridSearch' },
      'years.slice({ from: 1720, to: 1950 })',
    ],
    ['unnamed', awkward, {}, { first: 33, last: 211 }, 'series([5, 11, 16'],
    ['plain, with gaps', gappy, { record: { gappy } }, { order: 3 }, 'series(record.gappy, '],
    ['named as the code names its own', years, { fit: years }, { last: 100 }, 'series([5, 11, 16'],
  ])('the copied code gives the same figure: %s', (_, data, variables, settings, expected) => {
    const subject = set(stored(withNames(explore(data, { order: settings.order }), variables)), settings);
    const code = codeOf(subject);
    expect(code).toContain(expected);
    expect(plot(run(code, variables, 'fit'), PLOTS.spectrum)).toEqual(compute(subject).figures[0]);
  });

  test('the times that are shown select exactly the samples of the sliders', () => {
    const rates = fc.double({ min: 1e-4, max: 1e5, noNaN: true });
    const starts = fc.oneof(fc.integer({ min: -3000, max: 3000 }), fc.double({ min: -3000, max: 3000, noNaN: true }));
    const values = bochner.linspace(0, 999, 1000);
    fc.assert(
      fc.property(rates, starts, fc.nat(500), fc.nat(499), (fs, start, first, length) => {
        const subject = { options: { fs, start } };
        const ends = { from: timeOf(subject, first, 'from'), to: timeOf(subject, first + length, 'to') };
        const stretch = series(values, { fs, start }).slice(ends).values;
        expect([stretch[0], stretch.at(-1)]).toEqual([first, first + length]);
      }),
      { numRuns: 500 },
    );
  });
});

describe('a network', () => {
  const weights = { weightStd: 1.3, biasStd: 0.2 };
  const standard = { parameterization: 'standard', width: 8 };
  // Each is the network that is explored, and that which depth 4 and the other settings must give.
  const CASES = {
    mlp: [
      mlp({ hiddenLayers: 2, activation: 'erf', biasStd: 0.05 }),
      { activation: 'tanh', ...weights, kernel: 'nngp' },
      mlp({ hiddenLayers: 4, activation: 'tanh', ...weights }),
    ],
    'one layer, shaped': [
      mlp({ activation: bochner.leakyRelu({ slope: 0.2 }), ...standard }),
      {},
      mlp({ hiddenLayers: 4, activation: bochner.leakyRelu({ slope: 0.2 }), ...standard }),
    ],
    'widths that differ': [
      serial(
        dense({ width: 64 }),
        bochner.rbfActivation({ gamma: 0.3 }),
        dense({ width: 32 }),
        bochner.rbfActivation({ gamma: 0.3 }),
        dense({ weightStd: 2 }),
      ),
      { biasStd: 0.5, noiseVariance: 0.1 },
      serial(
        repeat(4, dense({ biasStd: 0.5 }), bochner.rbfActivation({ gamma: 0.3 })),
        dense({ weightStd: 2, biasStd: 0.5 }),
      ),
    ],
    residual: [
      serial(dense(), repeat(2, residual(relu(), dense())), dense()),
      { activation: 'gelu', ...weights },
      serial(dense(weights), repeat(4, residual(bochner.gelu(), dense(weights))), dense(weights)),
    ],
    convolutional: [
      serial(conv({ filter: [2, 3] }), relu(), flatten(), dense()),
      weights,
      serial(repeat(4, conv({ filter: [2, 3], ...weights }), relu()), flatten(), dense(weights)),
    ],
  };

  test.each(Object.keys(CASES))('a setting and its copied code give the intended network: %s', (name) => {
    const [given, settings, intended] = CASES[name];
    const x = name === 'convolutional' ? images : train.x;
    const subject = set(stored(withNames(explore(given, x, train.y), { train })), { depth: 4, ...settings });
    const [gram, gp, descent] = run(codeOf(subject), { train }, '[gram, gp, descent]');
    expect(gram).toAgreeWith(intended[subject.settings.kernel].gram(x), 1e-12);
    expect(compute(subject).figures).toEqual([
      plot(gram, PLOTS.kernel),
      plot(gp, PLOTS.posterior),
      plot(descent, PLOTS.flow),
    ]);
  });

  test('a data set stands for its x and y', () => {
    expect(explore(mlp(), train, { kernel: 'nngp' })).toEqual(explore(mlp(), train.x, train.y, { kernel: 'nngp' }));
  });

  test('digits are small when stored, keep their labels, and are scored by accuracy', async () => {
    const digits = (await bochner.mnist({ trainSize: 50, testSize: 1 })).train;
    const net = mlp({ hiddenLayers: 2, activation: 'erf', biasStd: 0.05, outputs: 10 });
    const explorer = explore(net, digits.x, digits.y);
    expect(JSON.stringify(explorer.subject).length).toBeLessThan(65_000);
    expect(explorer.summary).toMatch(/^Leave-one-out accuracy \d+%/);
    expect(run(codeOf(explorer.subject), {}, 'gram').rowInputs.labels).toEqual(digits.labels);
    expect(codeOf(withNames(explorer, { digits }).subject)).toContain(
      "const explored = { x: digits.x, y: digits.y };\nconst network = mlp({ hiddenLayers: 2, activation: 'erf', biasStd: 0.05, outputs: 10 });",
    );
  });
});

test.each([
  [() => explore(mlp({ activation: (x) => x * x }), train.x, train.y), 'a function of your own'],
  [() => explore(mlp({ hiddenLayers: 0 }), train.x, train.y), 'no hidden layer'],
  [() => explore(mlp(), train.x), 'as in explore(net, train)'],
  [() => explore(mlp(), train.x, [1, 2]), '12 examples in x but 2 in y'],
  [() => explore(mlp(), new Float64Array(1001), new Float64Array(1001)), 'examples is 1001, and the limit is 1000'],
  [() => explore(new Float64Array(250_001)), 'the limit is 250000. Pass a slice'],
  [() => explore(years, { prior: 'gridSearch' }), 'a prior needs an order'],
  [() => explore(years, { ordre: 2 }), "unknown option 'ordre'"],
  [() => explore(new bochner.Series(years.values, {}, [], { times: years.values })), 'uneven'],
  [() => explore('years'), 'must be an array of numbers'],
])('bad input is refused: %#', (attempt, message) => expect(attempt).toThrow(message));

test('packing is exact', () => {
  const few = fc.constantFrom(0.1, NaN, -3e300);
  fc.assert(
    fc.property(fc.oneof(fc.array(fc.double()), fc.array(few, { minLength: 20 })), (list) => {
      const values = Float64Array.from(list);
      expect(unpack(packExactly(values, [values.length]))).toEqual(values);
    }),
  );
});

test('a notebook without the extension gets a still figure', async () => {
  const { data } = await toBundle(explore(years));
  expect(data['application/vnd.bochner.explorer.v1+json'].kind).toBe('explorer');
  expect(data['application/vnd.vegalite.v5+json'].description).toContain('Power against frequency');
  expect(Buffer.from(data['image/png'], 'base64').subarray(1, 4).toString()).toBe('PNG');
  expect(data['text/plain']).toContain('309 samples');
});

test.each(readdirSync(FIXTURES))('the stored explorer %s opens, and computes what it did', async (name) => {
  const explorer = readExplorer(fixture(name));
  const numbers = (summary) => summary.match(/-?\d+(\.\d+)?/g).map(Number);
  expect(numbers(compute(explorer.subject).summary)).toAgreeWith(numbers(explorer.summary), 0.01);
  expect((await toBundle(explorer)).data).toHaveProperty(['image/png']);
});

test.each([
  ['series', (data) => (data.version = 2), 'newer version'],
  ['series', (data) => (data.figures = new Array(500).fill(data.figures[0])), 'figures is 500'],
  ['series', ({ subject }) => (subject.names.series = 'alert(1)'), 'a name such as train.x'],
  ['series', ({ subject }) => (subject.options['}); alert(1); ({ a'] = 1), 'unknown option'],
  ['series', ({ subject }) => (subject.settings.order = '1 }); alert(1'), 'order must be'],
  ['series', ({ subject }) => (subject.values.shape = [1e9]), 'the limit is 250000'],
  ['series', ({ subject }) => (subject.values.shape = [7]), 'does not have the shape'],
  ['network', ({ subject }) => (subject.settings.depth = 1e9), 'depth must be'],
  ['network', ({ subject }) => (subject.settings.activation = 'eval'), 'activation must be'],
  ['network', ({ subject }) => (subject.architecture.block[0].call = 'constructor'), 'call must be'],
  ['network', ({ subject }) => (subject.architecture.block[0].options = { 'a: alert(1), b': 1 }), 'unknown option'],
  ['network', ({ subject }) => (subject.architecture.block[0].options = { filter: [1e6] }), 'up to 32'],
  [
    'network',
    ({ subject }) => (subject.architecture.after = new Array(300).fill({ call: 'dense' })),
    'the limit is 200',
  ],
])('a stored %s that was tampered with is refused: %#', (type, tamper, message) => {
  const data = fixture(`v1-${type}.json`);
  tamper(data);
  expect(() => readExplorer(data)).toThrow(message);
});
