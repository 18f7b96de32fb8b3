import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { toBundle } from '@bochner/views';
import {
  bayesianAr,
  chart,
  dataset,
  gpRegression,
  linspace,
  matern,
  mlp,
  ndarray,
  periodogram,
  plot,
  random,
  save,
  score,
  series,
  spectrogram,
  split,
  sunspots,
  welch,
} from 'bochner';
import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { sceneOf } from '../dist/scenes/index.js';
import { renderStill, renderSvg } from '../dist/vega-view.js';
import { galleryFigures } from '../../../scripts/gallery-examples.js';
import { ROOT, temporaryFolder } from '../../../test/support/processes.js';

const folder = temporaryFolder();
const posterior = bayesianAr(await sunspots());

async function saved(figure, name) {
  await save(figure, join(folder, name));
  return readFileSync(join(folder, name));
}

test('a figure saves in each format without a kernel', async () => {
  const figure = plot(posterior, { title: 'Sunspots' });
  expect((await saved(figure, 'a.PNG')).subarray(1, 4).toString()).toBe('PNG');
  expect(String(await saved(figure, 'a.svg'))).toContain('>Frequency (cycles per year)<');
  expect(String(await saved(posterior, 'a.html'))).toMatch(/<svg.*Periodogram/s);
  expect(JSON.parse(await saved(figure, 'a.vl.json')).title.text).toEqual(['Sunspots']);
  await expect(save(figure, join(folder, 'a.bmp'))).rejects.toThrow('must end in one of');
  await expect(save(figure, join(folder, 'no/a.svg'))).rejects.toThrow('its folder does not exist');
});

test.each([
  ['a band with draws', () => plot(posterior, { draws: true, xScale: 'log' })],
  [
    'a line with gaps',
    () => plot(series(linspace(1, 9, 90).map((x, at) => (at % 30 > 25 ? NaN : x * x))), { yScale: 'log' }),
  ],
  [
    'points',
    () =>
      chart(
        Array.from(random().normals(300), (y, x) => ({ x, y })),
        { x: 'x', y: 'y', mark: 'point', xRange: [9, 99] },
      ),
  ],
])('the geometry that we write is what Vega would: %s', async (_, make) => {
  const figure = make();
  const placesIn = (svg) =>
    Array.from(svg.matchAll(/role-mark[^>]*>(.*?)<\/g>/g), ([, marks]) => marks.match(/(?<=[ML(,])-?\d[\d.e-]*/g) ?? [])
      .flat()
      .map(Number);
  const [own, vegas] = [await renderSvg(figure), await renderStill(figure, {}, (view) => view.toSVG())];
  expect(own).toContain('role-mark curve0');
  expect(placesIn(own)).toAgreeWith(placesIn(vegas), 2e-5);
});

test('markup in a title or label stays text', async () => {
  const markup = `</title><script>alert("'\\")</script>`;
  const page = String(await saved(plot(posterior, { title: markup, labels: [markup] }), 'b.html'));
  expect(page).not.toContain('<script');
  expect(page).toContain('&lt;script&gt;');
});

test.each(['if', 'constructor'])("the title '%s' is no code", async (word) => {
  const svg = String(await saved(plot(series([1, 2]), { title: word, xLabel: word }), 'b.svg'));
  expect(svg.match(new RegExp(`>${word} ?<`, 'g'))).toHaveLength(2);
});

test('an output has the widget data and three fallbacks', async () => {
  const { data } = await toBundle(mlp().kernels([1, 2, 3]));
  expect(Object.keys(data).sort()).toEqual([
    'application/vnd.bochner.figure.v1+json',
    'application/vnd.vegalite.v5+json',
    'image/png',
    'text/plain',
  ]);
  expect(await toBundle({ kind: 'spectrum' })).toBeUndefined();
  expect(await toBundle([])).toBeUndefined();
});

test('every figure of the gallery has a text alternative, titled axes, a small output and room for itself', async () => {
  for await (const [name, figure] of galleryFigures()) {
    expect(figure.description.length, name).toBeGreaterThan(10);
    for (const { x, y } of sceneOf(figure).panels) expect(x.title && y.title, name).toBeTruthy();
    const bundle = await toBundle(JSON.parse(JSON.stringify(figure)));
    expect(JSON.stringify(bundle, null, 1).length, name).toBeLessThan(
      figure.warnings.join().includes('reduced') ? 1e6 : 4e5,
    );
    expect(bundle.metadata['image/png'].width, name).toBeLessThan(760);
  }
});

test('options set the titles, ranges, scales, size and colours', async () => {
  const options = {
    xLabel: 'Across',
    yLabel: 'Up',
    xRange: [1800, 1850],
    yRange: [1, 500],
    yScale: 'log',
    width: 400,
    colors: ['teal'],
  };
  const figure = plot(await sunspots(), options);
  expect(sceneOf(figure).panels[0]).toMatchObject({
    x: { title: 'Across', domain: [1800, 1850] },
    y: { title: 'Up', domain: [1, 500], log: true },
  });
  const svg = String(await saved(figure, 'c.svg'));
  expect(svg).toContain('stroke="teal"');
  expect(Number(/width="(\d+)"/.exec(svg)[1])).toBeLessThan(420);
  expect(() => plot(posterior, { colors: ['url(x)'] })).toThrow('a colour such as');
  expect(() => plot(posterior, { xRange: [2, 1] })).toThrow('low < high');
  expect(() => plot(mlp().ntk.gram([1, 2]), { difference: true })).toThrow('exactly two matrices');
});

test('side by side, results have a panel each and the same scales', () => {
  const [low, high] = [series([0, 1, 0, 2, 0, 1, 3, 1]), series([50, 10, 60, 20, 40, 10, 30, 0])];
  for (const results of [
    { low, high },
    { low: periodogram(low), high: periodogram(high) },
  ]) {
    const [first, second] = sceneOf(plot(results, { layout: 'sideBySide' })).panels;
    expect([first.title, second.title]).toEqual(['low', 'high']);
    expect([first.x.domain, first.y.domain, first.x.link]).toEqual([second.x.domain, second.y.domain, second.x.link]);
  }
});

test('a chart draws rows in order of x, with gaps, and says what is wrong with bad ones', () => {
  const rows = [{ t: 3, v: 1 }, { t: 1, v: 4 }, { t: 2 }];
  const [{ x, y }] = sceneOf(chart(rows, { x: 't', y: 'v' })).panels[0].layers;
  expect([[...x], [...y]]).toEqual([
    [1, 2, 3],
    [4, NaN, 1],
  ]);
  expect(() => chart(rows, { x: 'T', y: 'v' })).toThrow("no row has the field 'T'. The first has t, v.");
  expect(() => chart([{ t: 1, v: '2' }], { x: 't', y: 'v' })).toThrow("'v' must hold numbers, got '2'");
  expect(() => chart([], { x: 't', y: 'v' })).toThrow('expected a list of records');
  expect(() => chart(rows, { x: 't', y: 'v', lower: 'v' })).toThrow('both lower and upper');
  expect(() => chart([...rows, ...rows], { x: 't', y: 'v', mark: 'bar' })).toThrow('would hide each other');
});

test("a brush on a classical estimate reads the area under it, which for a tone is half its amplitude's square", () => {
  const tone = linspace(0, 9999, 10000).map((t) => 3 * Math.sin(0.2 * Math.PI * t));
  const { meter } = sceneOf(plot(welch(tone))).panels[0];
  expect(meter.describe(meter.edges.indexOf(0.08), meter.edges.indexOf(0.12))).toEqual([
    'Power from 0.08 to 0.12 cycles per sample',
    'Welch: 4.5 (the area under the curve)',
  ]);
});

test("a brush on a posterior reads a lasting tone's power as bandPower does", () => {
  const noise = random(3).normals(2000);
  const fit = bayesianAr(noise.map((value, t) => 0.1 * value + 2 * Math.sin(0.2 * Math.PI * t)));
  const { meter } = sceneOf(plot(fit)).panels[0];
  const [, line] = meter.describe(meter.edges.indexOf(0.08), meter.edges.indexOf(0.12));
  const [median, , lower, upper] = line.match(/[\d.]+/g).map(Number);
  const whole = fit.bandPower({ frequency: [0.08, 0.12] });
  expect(median).toAgreeWith(2, 0.01);
  expect([lower, upper]).toAgreeWith([whole.lower, whole.upper], 0.01);
});

test('order by cluster gathers examples that lie together', () => {
  const x = Array.from({ length: 30 }, (_, index) => 10 * (index % 3) + Math.sin(index) / 2);
  const { raster } = sceneOf(plot(matern().gram(x), { order: 'cluster' })).panels[0];
  const groups = x.map((_, row) => raster.place(row, 0)[0] % 3);
  expect(groups.filter((group, row) => group !== groups[row - 1])).toHaveLength(3);
});

test('the picture in a spec is clear just where there is no example', async () => {
  const x = ndarray(linspace(0, 1, 3 * 16), [3, 4, 4]);
  const spec = String(await saved(plot(dataset({ x, labels: ['a', 'a', 'b'] })), 'd.vl.json'));
  const { data, palette, width } = decode(Buffer.from(/base64,([^"]+)/.exec(spec)[1], 'base64'));
  const pixel = (row, column) => palette[data[row * width + column]];
  expect([pixel(0, 0), pixel(8, 3), pixel(8, 8)]).toEqual([
    [0, 0, 0, 255],
    [255, 255, 255, 255],
    [0, 0, 0, 0],
  ]);
});

test('scores have their confusion matrix, and a split both its parts', () => {
  const data = dataset({ x: [1, 2, 3, 4], labels: ['a', 'a', 'a', 'b'] });
  const [{ title, raster }] = sceneOf(plot(score(data, { labels: ['a', 'a', 'b', 'b'] }))).panels;
  expect([title, [...raster.values]]).toEqual(['Test set: 75.0% right', [2, 1, 0, 1]]);
  const parts = split(dataset({ x: linspace(0, 1, 10), y: linspace(0, 1, 10) }), { test: 0.3 });
  expect(sceneOf(plot(parts)).panels.map(({ layers }) => layers[0].x.length)).toEqual([7, 3]);
});

test('a spectrogram is cropped before it is reduced', () => {
  const figure = plot(spectrogram(random().normals(20000), { segment: 2000 }), { frequency: [0.1, 0.15] });
  expect([figure.warnings, sceneOf(figure).panels[0].raster.rows]).toEqual([[], 101]);
});

test('rows of unrelated features are not taken for pictures', () => {
  const x = ndarray(random().normals(20 * 64), [20, 64]);
  expect(plot(dataset({ x })).view.type).toBe('chart');
  expect(plot(dataset({ x }), { imageShape: [8, 8] }).view.type).toBe('sheet');
  expect(() => plot(dataset({ x }), { imageShape: [8, 9] })).toThrow('64 values in all');
});

test("a Gaussian process's band ends before it flattens the data", () => {
  const x = linspace(400, 5000, 30);
  const gp = gpRegression(mlp({ biasStd: 1 }).ntk, { x, y: x.map((at) => at / 2 + 100 * Math.sin(at)) });
  const figure = plot(gp);
  const [low, high] = sceneOf(figure).panels[0].y.domain;
  expect(high - low).toBeLessThan(4 * 2500);
  expect(figure.description).toMatch(/on 30 examples, with amplitude .*, noiseVariance .*Log evidence/);
});

test('a network and a kernel show as one line', async () => {
  const text = async (value) => (await toBundle(value)).data['text/plain'];
  expect(await text(mlp({ hiddenLayers: 1 }))).toContain('3 layers: dense, relu, dense.');
  expect(await text(matern({ nu: 1.5, lengthScale: 2 }))).toMatch(/^A kernel: Matérn.*lengthScale 2/);
});

test('results that share no axes are refused', () => {
  expect(() => plot([posterior, mlp().ntk.gram([1])])).toThrow('got posterior, kernelMatrix');
});

const fixtures = join(ROOT, 'test/fixtures/figures');

test.each(readdirSync(fixtures))('the stored figure %s still draws', async (name) => {
  const { figure, texts } = JSON.parse(readFileSync(join(fixtures, name), 'utf8'));
  const svg = String(await saved(figure, 'stored.svg'));
  for (const text of texts) expect(svg).toContain(`>${text}<`);
});

test('degenerate results still draw', async () => {
  for (const result of [
    periodogram([0, 0, 0, 0]),
    periodogram([1, -1]),
    mlp().ntk.gram([0]),
    series([1, 1]),
    series([NaN, 1, NaN]),
    plot(dataset({ x: [1] })),
    plot(
      dataset({
        x: [
          [1, 1, 1],
          [1, 1, 1],
        ],
        labels: ['a', 'a'],
      }),
    ),
    chart([{ x: 1, y: null }], { x: 'x', y: 'y', yScale: 'log' }),
    plot(series([0, -1]), { yScale: 'log', xScale: 'log' }),
    plot(periodogram([1, 3, 2, 7]), { yScale: 'linear', xScale: 'log' }),
  ]) {
    expect((await toBundle(result)).metadata['image/png'].width).toBeGreaterThan(100);
  }
});
