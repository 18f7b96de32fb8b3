import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as b from 'bochner';
import { loadTfjs, fromTfjs } from 'bochner/tfjs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fileWriter, fixture } from '../../../test/support/files.js';
import { ROOT } from '../../../test/support/processes.js';

const { load, save } = b;
const write = fileWriter();
async function saved(value, ending) {
  const path = write(`result${ending}`);
  await save(value, path);
  return path;
}
const again = async (value) => load(await saved(value, '.json'));
const textOf = async (value, ending) => readFileSync(await saved(value, ending), 'utf8');

const years = (await b.sunspots()).slice({ to: 1800 });
const x = b.ndarray([
  [0, 1],
  [1, 0.5],
  [2, -1],
  [3, 0],
  [-1, 2],
  [0.5, 0.5],
]);
const y = [0.3, 1, -0.5, 0.2, 2, 0.6];
const z = [
  [0.2, 0.1],
  [4, 4],
];
const net = b.mlp({ hiddenLayers: 2, activation: 'erf', biasStd: 0.1 });
const finite = b.initialize(net, { inputShape: [2], width: 4 });
const predicted = (model) => model.predict(z);

describe('load', () => {
  test.each([
    ['a series', () => years, (series) => series.slice({ from: 1750 })],
    ['an uneven series', () => b.readSeries(write('uneven.csv', 't,v\n0,1\n1,\n2.5,3\n3.5,4\n4.5,1\n')), b.lombScargle],
    [
      'a posterior',
      () => b.bayesianAr(years, { draws: 200 }),
      (fit) => [fit.psd(), fit.peak(), fit.forecast({ steps: 3 }), b.plot(fit)],
    ],
    [
      'a closed form',
      () => b.bayesianAr(years, { order: 2, prior: 'gridSearch', draws: 100 }),
      (fit) => fit.coefficients(),
    ],
    [
      'an ARMA posterior',
      () => b.bayesianArma(years, { order: [2, 1], draws: 100, warmup: 100, chains: 2 }),
      (fit) => [fit.diagnostics, fit.psd()],
    ],
    ['an ARMA model', () => b.arma({ ar: [0.5], ma: [0.2] }), (model) => [model.psd(), model.simulate({ length: 5 })]],
    [
      'a least-squares fit',
      () => b.leastSquaresAr(years, { order: 2 }),
      (fit) => [fit.forecast({ steps: 3 }), fit.autocovariance()],
    ],
    ['a spectrum', () => b.welch(years), b.plot],
    [
      'a Gaussian process',
      () => b.gpRegression(b.matern({ nu: 1.5 }).plus(net.ntk), { x, y }),
      (gp) => [predicted(gp), gp.sample(z), gp.hyperparameters()],
    ],
    [
      'a singular one',
      () => b.gpRegression(b.matern(), { x: [1, 1], y: [0, 2] }, { noiseVariance: 0 }),
      (gp) => gp.predict([1]),
    ],
    [
      'a mixture',
      () => b.gpRegression(net.nngp, { x, y }, { marginalize: true }),
      (gp) => [predicted(gp), gp.hyperparameterDraws()],
    ],
    ['a classifier', () => b.gpClassification(net.nngp, { x, labels: [...'abcabc'] }), predicted],
    [
      'a network',
      () => b.serial(b.dense(), b.residual(b.relu(), b.dense()), b.tanh(), b.dense()),
      (own) => own.kernels(x),
    ],
    ['kernel matrices', () => net.kernels(x, z), b.plot],
    [
      'graphs',
      () =>
        b.graphs(
          [[[1], [2]]],
          [
            [
              [0, 1],
              [1, 0],
            ],
          ],
        ),
      (graphs) => graphs.pick([0]),
    ],
    [
      'a training run',
      () => b.trainNetwork(finite, { x, y }, { steps: 5 }),
      ({ network }) => [predicted(network), b.empiricalNtk(network, x)],
    ],
    [
      'a linearised run',
      () => b.trainNetwork(b.linearize(finite), { x, y }, { steps: 5 }),
      ({ network }) => predicted(network),
    ],
    [
      'a flow',
      () => b.kernelFlow(net.ntk, { x, y }, { times: [0, 1, Infinity] }),
      (flow) => flow.trainOutputs.get(2, 0, 0),
    ],
    ['a comparison', () => b.compareWidths(net, { x, y }, { widths: [2, 4], steps: 4, seeds: 1 }), b.plot],
    ['a data set', () => b.readTable(fixture('people.json'), { target: 4, group: 1 }), (data) => data.x.pick([3])],
    ['a recording', () => b.readRecording(fixture('signals.edf')), ({ channels }) => channels[0].slice({ to: 1 })],
    ['a figure', () => b.plot(b.welch(years)), (figure) => figure.title],
    [
      'a list of odd values',
      () => [
        NaN,
        -Infinity,
        null,
        { value: 1, $bochner: 2 },
        { kind: 'run', version: 3, constructor: NaN },
        Int32Array.of(-1),
        b.ndarray([], [2, 0]),
      ],
      (list) => list.length,
    ],
  ])('brings back %s with its methods', async (_, make, use) => {
    const value = await make();
    const loaded = await again(value);
    expect(loaded).toEqual(value);
    expect(loaded.constructor).toBe(value.constructor);
    expect(use(loaded)).toEqual(use(value));
  });

  test('brings back a convolutional network, but not a model with code of its own', async () => {
    const tf = await loadTfjs();
    const cnn = b.serial(b.conv({ filter: [2, 2] }), b.relu(), b.globalAvgPool(), b.dense());
    const network = b.initialize(cnn, { inputShape: [2, 2, 1], width: 3, seed: 5 });
    const images = b.ndarray([1, 2, 3, -4], [1, 2, 2, 1]);
    expect((await again(network)).predict(images)).toEqual(network.predict(images));
    const own = await fromTfjs(tf.sequential({ layers: [tf.layers.dense({ units: 1, inputShape: [2] })] }));
    await expect(again({ own })).rejects.toThrow('own is a model with code of your own');
  });

  test('inputs that several results share are stored once', async () => {
    const inputs = new b.Examples(b.random(0).normals(600), [2, 300]);
    const { nngp, ntk } = await again(net.kernels(inputs));
    expect(ntk.rowInputs).toBe(nngp.rowInputs);
    expect(ntk.rowInputs).toEqual(inputs);
  });

  const STORED = join(ROOT, 'test/fixtures/saved');
  test('opens what version 1 wrote', async () => {
    const all = await load(join(STORED, 'v1.json'));
    // The one-sided density of an AR(1) with a = 0.5 at a quarter of its rate of 64.
    expect(all.model.psd({ frequency: [0, 16], points: 2 }).power[1]).toBeCloseTo(0.025, 12);
    // One point (0, 1) under a squared-exponential kernel, predicted at 1.
    expect(all.process.predict([1]).mean[0]).toBeCloseTo(Math.exp(-0.5), 12);
    for (const matrix of [all.matrices.nngp, all.network.nngp.gram(all.dataset.x)])
      expect(matrix.get(0, 1)).toBeCloseTo(1 / (4 * Math.PI), 12);
    expect(all.classifier.predict(all.dataset.x).labels).toEqual(['left', 'right']);
    expect([...all.series.slice({ from: 2001 }).values]).toEqual([NaN, 4]);
    expect(all.posterior.peak().period.median).toBeCloseTo(11, -0.5);
    expect(all.leastSquares.forecast({ steps: 1 })[0]).toBeCloseTo(all.expected.forecast, 9);
    for (const name of ['training', 'linearised'])
      expect(all[name].network.predict([[1, 2]]).data[0]).toBeCloseTo(all.expected[name], 12);
    expect(all.flow.times[1]).toBe(Infinity);
    expect(all.graphs.pick([0]).adjacency.shape).toEqual([1, 2, 2]);
  });

  test.each([
    ['{"a": 1}', 'no result that save() wrote'],
    ['{"values": [1, 2', 'cut short or no JSON'],
    ['{"$bochner": {"version": 2}}', 'from a later release'],
    ['{"kind": "spectrum", "version": 2, "warnings": [], "$bochner": {"version": 1}}', 'from a later release'],
    ['{"$bochner": {"version": 1, "notes": {"type": "Function"}}}', "a 'Function', which this release does not know"],
    ['{"$bochner": {"version": 1, "notes": {"type": "constructor"}}}', 'does not know'],
    ['{"__proto__": {"x": 1}, "$bochner": {"version": 1, "notes": {"type": "Series"}}}', 'it is damaged'],
    ['{"$bochner": {"version": 1, "notes": {"type": "Series"}}}', 'values should be of type Float64Array'],
    [
      '{"a": [[1]], "$bochner": {"version": 1, "notes": {"of": {"a": {"type": "NDArray", "shape": [1, 1e12]}}}}}',
      'a should be of shape',
    ],
    ['{"a": 0, "$bochner": {"version": 1, "notes": {"of": {"a": {"type": "Same", "path": ["a"]}}}}}', 'it is damaged'],
  ])('refuses %s', async (text, cause) => {
    await expect(load(write('odd.json', text))).rejects.toThrow(cause);
  });

  test('text where a function would be is never run', async () => {
    const stored = JSON.parse(await textOf(b.matern(), '.json'));
    stored.description = { type: 'pairwise', rule: 'custom', at: '(globalThis.wasRun = true, () => 1)' };
    const kernel = await load(write('odd.json', JSON.stringify(stored)));
    expect(() => kernel.gram([1])).toThrow();
    expect(globalThis.wasRun).toBeUndefined();
  });
});

describe('save', () => {
  test('JSON is ordinary, for other languages', async () => {
    const value = {
      power: Float64Array.of(1, NaN, Infinity),
      matrix: b.ndarray([
        [1, 2],
        [3, 4],
      ]),
    };
    expect(JSON.parse(await textOf(value, '.json'))).toMatchObject({
      power: [1, null, 'Infinity'],
      matrix: [
        [1, 2],
        [3, 4],
      ],
    });
  });

  test('.npy has the bytes that NumPy writes', async () => {
    expect(
      readFileSync(
        await saved(
          [
            [1, 2, 3],
            [4, 5, -6],
          ],
          '.npy',
        ),
      ),
    ).toEqual(readFileSync(fixture('matrix-f8.npy')));
    expect(readFileSync(await saved(b.series([0.1, NaN, -2e300]), '.npy'))).toEqual(
      readFileSync(fixture('vector.npy')),
    );
  });

  test.each([
    [
      b.series([1, NaN], { fs: 2, start: 5, timeUnit: 'second', name: 'O1', unit: 'uV' }),
      'time (second),O1 (uV)\n5,1\n5.5,\n',
    ],
    [b.periodogram([1, -1, 1, -1]), 'frequency,power\n0,0\n0.25,0\n0.5,4\n'],
    [
      b.ndarray([
        [1, NaN],
        [3, 4],
      ]),
      '1,NaN\n3,4\n',
    ],
    [{ name: ['a,b', 'say "é"'], value: Float64Array.of(-1, 2) }, '\ufeffname,value\n"a,b",-1\n"say ""é""",2\n'],
    [
      [
        { width: 4, loss: { train: 1 } },
        { width: 8, note: '=1+1\n2' },
      ],
      'width,loss.train,note\n4,1,\n8,,"\'=1+1\n2"\n',
    ],
    [b.dataset({ x: [[1], [2]], labels: ['-a', '@b'], features: ['+x'] }), `"'+x",label\n1,"'-a"\n2,"'@b"\n`],
  ])('CSV %#', async (value, text) => {
    expect(await textOf(value, '.csv')).toBe(text);
  });

  test.each([
    [() => b.bayesianAr(years, { draws: 100 }), 'frequency,power,lower,upper'],
    [() => b.bayesianAr(years, { draws: 100 }).forecast({ steps: 2 }), 'time (year),values,lower,upper'],
    [() => b.bayesianAr(years, { draws: 100 }).coefficients(), 'part,lag,median,lower,upper'],
    [() => b.bayesianAr(years, { draws: 100 }).peaks(), 'period.median'],
    [() => b.acf(years), 'lag,correlation'],
    [() => b.selectOrder(years), 'order,aic,bic,hqic'],
    [() => b.spectrogram(years, { segment: 16 }), 'frequency,time,power'],
    [() => b.trainNetwork(finite, { x, y }, { steps: 2 }), 'times,trainLoss,parameterDistance'],
    [() => b.gpRegression(net.ntk, { x, y }).predict(z), 'mean,std'],
    [
      () => b.gpClassification(net.ntk, { x, labels: [...'ababab'] }).predict(z),
      'labels,probabilities1,probabilities2',
    ],
  ])('the columns of result %#', async (make, header) => {
    expect((await textOf(make(), '.csv')).split('\n')[0]).toContain(header);
  });

  test('a series and a data set read back as they were written', async () => {
    const values = fc
      .sample(fc.double({ min: -1e100, max: 1e100, noNaN: true }), { seed: 1, numRuns: 500 })
      .map((value) => value + 0);
    const series = b.series(values, { fs: 12, start: 1950, timeUnit: 'year', name: 'v', unit: '°C' });
    expect(await b.readSeries(await saved(series, '.csv'))).toEqual(series);
    const data = b.dataset({ x, labels: [...'abab', '=c', '#d'], groups: [1, 1, 2, 2, 3, 3], features: ['u', 'v'] });
    expect(await b.readTable(await saved(data, '.csv'), { target: 'label', group: 'group' })).toEqual(data);
  });

  const loop = {};
  loop.self = loop;
  test.each([
    [
      () =>
        b.gpRegression(
          b.customKernel((u, v) => u[0] * v[0] + 1),
          { x, y },
        ),
      '.json',
      'kernel.description.at is a function',
    ],
    [() => b.gpRegression(net.ntk, { x, y }, { priorMean: () => 0 }), '.json', 'priorMean is a function'],
    [() => b.mlp({ activation: Math.atan }), '.json', 'is a function'],
    [() => ({ fit: Promise.resolve() }), '.json', 'is an await missing?'],
    [() => loop, '.json', 'nested without end'],
    [() => new Float64Array(20_000_001), '.json', 'Save its arrays as .npy'],
    [() => finite, '.csv', 'a finiteNetwork makes no table'],
    [() => ({ a: [1], b: [1, 2] }), '.csv', 'a has 1 rows, but b has 2'],
    [() => ({ a: ['x'] }), '.npy', 'a holds text'],
  ])('refusal %# leaves the old file as it was', async (make, ending, cause) => {
    const path = write(`kept${ending}`, 'old');
    await expect(save(make(), path)).rejects.toThrow(cause);
    expect(readFileSync(path, 'utf8')).toBe('old');
    expect(readdirSync(dirname(path)).filter((name) => name.startsWith(`kept${ending}`))).toHaveLength(1);
  });
});
