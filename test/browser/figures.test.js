import { once } from 'node:events';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { writeJupyterData } from '@bochner/notebook';
import { toBundle } from '@bochner/views';
import { FIGURE_MIME_TYPE } from '@bochner/views/figure';
import * as b from 'bochner';
import Papa from 'papaparse';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ensureJupyterLab } from '../../packages/notebook/dist/jupyter/setup.js';
import { executablePath, PATIENCE } from '../support/browser.js';
import { startLab } from '../support/lab.js';
import { BOCHNER, ROOT, run, temporaryFolder } from '../support/processes.js';
import { FigureOnPage } from './figure-on-page.js';

const folder = temporaryFolder();
const years = await b.sunspots();
const posterior = b.bayesianAr(years);
const { train } = await b.mnist({ trainSize: 50, testSize: 0 });
const net = b.mlp({ hiddenLayers: 2, activation: 'erf', biasStd: 0.05, outputs: 10 });
const limit = net.ntk.gram(train.x);

const numbersIn = (text) => text.match(/-?\d[\d.]*(e[+-]?\d+)?/g).map(Number);
const decibels = (power) => 10 * Math.log10(power);

function writeNotebook(name, cells, metadata = {}) {
  const full = cells.map((cell, index) => ({
    cell_type: 'code',
    id: `c${index}`,
    metadata: {},
    execution_count: null,
    source: '',
    outputs: [],
    ...cell,
  }));
  writeFileSync(join(folder, name), JSON.stringify({ cells: full, metadata, nbformat: 4, nbformat_minor: 5 }));
}

const cellOf = (...bundles) => ({ outputs: bundles.map((bundle) => ({ output_type: 'display_data', ...bundle })) });

describe.runIf(executablePath)('figures in JupyterLab', { timeout: 600_000 }, () => {
  const errors = [];
  let lab, browser, page;
  let notebooks = 0;

  const command = (id, args) =>
    page.evaluate(([id, args]) => jupyterapp.commands.execute(id, args).then(() => {}), [id, args]);
  const kernelCount = async () => (await (await fetch(`${lab.origin}/api/kernels?token=${lab.token}`)).json()).length;

  async function enterLab(tab) {
    await tab.goto(`${lab.origin}/lab?token=${lab.token}&reset`);
    await tab.waitForFunction(() => window.jupyterapp?.restored.then(() => true));
    await tab.evaluate(() => jupyterapp.shell.collapseLeft());
    await tab.addStyleTag({ content: '.Toastify { display: none }' });
  }

  async function openWithoutKernel(path, tab = page) {
    await tab.evaluate(async (path) => {
      for (const widget of [...jupyterapp.shell.widgets('main')]) widget.dispose();
      const kernelPreference = { shouldStart: false, canStart: false };
      await (
        await jupyterapp.commands.execute('docmanager:open', { path, kernelPreference })
      ).context.ready;
    }, path);
  }

  async function figureIn(description) {
    const root = page
      .locator('.bochner-widget', {
        has: page.locator(description ? `[aria-label^="${description}"]` : '.bochner-stage'),
      })
      .first();
    await root.evaluate((node) => node.scrollIntoView({ block: 'center' }));
    const figure = new FigureOnPage(page, root);
    await figure.canvas.waitFor();
    await figure.settled();
    return figure;
  }

  /** Opens a notebook with these outputs. Nobody has signed it, so it is not trusted, and it gets no kernel. */
  async function open(...bundles) {
    const name = `saved-${++notebooks}.ipynb`;
    writeNotebook(name, [cellOf(...bundles), {}]);
    await openWithoutKernel(name);
    return figureIn();
  }

  const show = async (value) => open(await toBundle(value));

  beforeAll(async () => {
    copyFileSync(join(ROOT, 'notebooks/tour.ipynb'), join(folder, 'tour.ipynb'));
    lab = await startLab(
      process.execPath,
      [BOCHNER, 'lab', `--LabApp.user_settings_dir=${join(folder, '.settings')}`],
      folder,
    );
    browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
    page = await browser.newPage({ viewport: { width: 1100, height: 900 } });
    page.setDefaultTimeout(PATIENCE.timeout);
    page.on('pageerror', (error) => error.stack?.includes('@bochner') && errors.push(error.message));
    await enterLab(page);
  });

  afterAll(async () => {
    await browser?.close();
    await lab?.stop();
    expect(errors).toEqual([]);
  });

  test('the server wants its token', async () => {
    expect((await fetch(`${lab.origin}/api/contents`)).status).toBe(403);
  });

  test('the tour runs, and once saved its figures work with no kernel', async () => {
    await command('docmanager:open', { path: 'tour.ipynb' });
    await page.evaluate(() => jupyterapp.shell.currentWidget.sessionContext.ready);
    await command('notebook:clear-all-cell-outputs');
    await command('notebook:run-all-cells');
    const cells = await page.evaluate(() =>
      jupyterapp.shell.currentWidget.model.toJSON().cells.filter(({ cell_type }) => cell_type === 'code'),
    );
    expect(cells.map(({ execution_count }) => execution_count)).toEqual(cells.map((_, index) => index + 1));
    expect(
      cells
        .flatMap(({ outputs }) => outputs)
        .filter(({ output_type, name }) => output_type === 'error' || name === 'stderr'),
    ).toEqual([]);
    await page.evaluate(async () => {
      const { context, sessionContext } = jupyterapp.shell.currentWidget;
      await context.save();
      await sessionContext.shutdown();
    });
    await openWithoutKernel('tour.ipynb');
    const spectrum = await figureIn('Power against frequency');
    await spectrum.field('Level').press('Home');
    expect(await spectrum.press('ArrowRight')).toHaveProperty('50% band');
    expect(await kernelCount()).toBe(0);
  });

  test('a spectrum reads out, zooms, pans and changes its axes', async () => {
    const spectrum = await show(posterior);
    const frequencyAt = async (across) => parseFloat((await spectrum.hover([across, 0.6])).Frequency);
    const reading = await spectrum.hover([0.27, 0.45]);
    expect(reading).toMatchObject({
      '': 'Posterior',
      Period: expect.stringMatching(/years$/),
      Power: expect.stringMatching(/dB$/),
    });
    expect(parseFloat(reading.Period) * parseFloat(reading.Frequency)).toBeCloseTo(1, 3);
    await spectrum.screenshot('spectrum');
    expect((await spectrum.press('ArrowUp')).At).toMatch(/^10\.\d+ years \(95%/);
    await spectrum.stage.blur();
    const whole = await frequencyAt(0.8);
    await spectrum.scroll([0.24, 0.4], -600);
    expect(await frequencyAt(0.8), 'the wheel belongs to the page until a click').toBe(whole);
    await spectrum.click([0.24, 0.4]);
    await spectrum.scroll([0.24, 0.4], -600);
    const zoomed = await frequencyAt(0.8);
    expect(zoomed).toBeLessThan(0.25);
    await spectrum.drag([0.8, 0.5], [0.4, 0.5]);
    expect(await frequencyAt(0.4)).toBeCloseTo(zoomed, 2);
    await spectrum.field('Power').selectOption('linear');
    expect((await spectrum.hover([0.4, 0.8])).Power).not.toContain('dB');
    expect(await frequencyAt(0.4)).toBeCloseTo(zoomed, 2);
    await spectrum.field('Reset zoom').click();
    expect(await frequencyAt(0.8)).toBeCloseTo(whole, 1);
    await spectrum.field('Zoom in').click();
    expect(await frequencyAt(0.8)).toBeLessThan(whole - 0.03);
    await spectrum.field('Zoom out').click();
    await spectrum.field('Frequency').selectOption('log');
    expect(await frequencyAt(0.5)).toBeLessThan(0.03);
  });

  test("the level and the kind of band give the posterior's own intervals", async () => {
    const spectrum = await show(posterior);
    await spectrum.field('Level').fill('2');
    for (const band of ['pointwise', 'simultaneous']) {
      await spectrum.field('Band').selectOption(band);
      const { lower, upper } = posterior.psd({ level: 0.8, band, points: 768 });
      const reading = await spectrum.press('End');
      expect(numbersIn(reading['80% band'])).toAgreeWith([lower.at(-1), upper.at(-1)].map(decibels), 1e-3);
    }
  });

  test('draws, peaks and overlays switch on and off', async () => {
    const spectrum = await show([posterior, b.burg(years, { order: 9 })]);
    const start = await spectrum.picture();
    for (const name of ['Draws', 'Peaks', 'Periodogram', 'Posterior']) {
      await spectrum.field(name).click();
      expect(await spectrum.picture(), name).not.toBe(start);
      if (name === 'Posterior') expect((await spectrum.press('End'))['']).toMatch(/^Burg/);
      await spectrum.field(name).click();
      expect(await spectrum.picture(), name).toBe(start);
    }
  });

  test('a band that is brushed, by pointer or by keys, reads its power', async () => {
    const spectrum = await show(posterior);
    async function expectPower() {
      const [heading, line] = (await spectrum.root.locator('.bochner-band').textContent()).split('\n');
      const frequency = numbersIn(heading);
      const { median, lower, upper } = posterior.bandPower({ frequency });
      const [shown, , from, to] = numbersIn(line);
      // 400 draws put each end within about 0.13 deviations of the whole posterior's, and the interval spans four.
      for (const error of [shown - median, from - lower, to - upper])
        expect(Math.abs(error)).toBeLessThan(0.13 * (upper - lower));
      return frequency;
    }
    await spectrum.field('Drag for band power').check();
    await spectrum.drag([0.19, 0.5], [0.31, 0.5]);
    const [low, high] = await expectPower();
    expect([low < 0.09, high > 0.1]).toEqual([true, true]);
    await spectrum.screenshot('band-power');
    await spectrum.field('Drag for band power').uncheck();
    await page.keyboard.down('Shift');
    await spectrum.drag([0.6, 0.5], [0.5, 0.5]);
    await page.keyboard.up('Shift');
    expect((await expectPower())[0]).toBeGreaterThan(0.2);
    await spectrum.press('Escape', 'End', ...Array(5).fill('Control+Shift+ArrowLeft'));
    expect((await expectPower())[1]).toBe(0.5);
    await spectrum.press('Escape');
    expect(await spectrum.root.locator('.bochner-band').textContent()).toBe('');
  });

  test("the keys read and zoom, and are not taken for the notebook's shortcuts", async () => {
    const spectrum = await show(posterior);
    expect((await spectrum.press('Home')).Frequency).toBe('0 cycles per year');
    expect((await spectrum.press('ArrowDown'))['']).toBe('Periodogram');
    expect(await spectrum.root.locator('[aria-live]').textContent()).toContain('Periodogram');
    const whole = await spectrum.picture();
    await spectrum.press('+', '+');
    expect(await spectrum.picture()).not.toBe(whole);
    await spectrum.press('0');
    expect(await spectrum.picture()).toBe(whole);
    await spectrum.field('Level').press('ArrowDown');
    await spectrum.field('Power').pressSequentially('dd');
    expect(
      await page.evaluate(() => {
        const { activeCellIndex, widgets } = jupyterapp.shell.currentWidget.content;
        return [activeCellIndex, widgets.length];
      }),
    ).toEqual([0, 2]);
  });

  test('a figure exports as it is set: SVG, PNG, its data and its spec', async () => {
    const spectrum = await show(b.plot(posterior, { labels: ['=1+1'] }));
    await spectrum.field('Level').fill('3');
    await spectrum.field('Power').selectOption('linear');
    expect(String(await spectrum.export('SVG'))).toMatch(/^<svg.*90% pointwise band/s);
    const png = await spectrum.export('PNG');
    expect([String(png.subarray(1, 4)), png.readUInt32BE(16) > 2000]).toEqual(['PNG', true]);
    expect(JSON.parse(await spectrum.export('Vega-Lite')).title.subtitle[0]).toContain('90%');
    const rows = Papa.parse(String(await spectrum.export('CSV')), { header: true, dynamicTyping: true }).data;
    const own = rows.filter(({ curve }) => curve === "'=1+1");
    const { power, upper } = posterior.psd({ level: 0.9, points: 768 });
    expect(own.map((row) => row.Power)).toAgreeWith(power, 1e-4);
    expect(own.map((row) => row.upper)).toAgreeWith(upper, 2e-3);
  });

  /** The value under the cursor, which must be that of `matrix` at the two examples named. */
  function expectEntry(reading, matrix, tolerance = 1e-3) {
    const [row, column] = [reading.Row, reading.Column].map((text) => numbersIn(text)[0]);
    expect(Number(reading.Value)).toAgreeWith(matrix.get(row, column), tolerance);
    return [row, column];
  }

  test('a kernel matrix shows values and pictures, zooms, and changes its order and colours', async () => {
    const matrix = await show(limit);
    const reading = await matrix.hover([0.3, 0.65]);
    const [row] = expectEntry(reading, limit);
    expect(reading.Row).toBe(`example ${row}, label ${train.labels[row]}`);
    const pictures = await matrix.root
      .locator('.bochner-readout canvas')
      .evaluateAll((all) =>
        all.map((canvas) =>
          [...canvas.getContext('2d').getImageData(0, 0, 28, 28).data].filter((_, at) => at % 4 === 0),
        ),
      );
    expect(pictures).toHaveLength(2);
    expect(pictures[0]).toAgreeWith(
      train.x.data.slice(784 * row, 784 * (row + 1)).map((value) => 255 * (0.3081 * value + 0.1307)),
      0.02,
    );
    await matrix.screenshot('matrix');
    await matrix.click([0.08, 0.15]);
    await matrix.scroll([0.08, 0.15], -700);
    expect((await matrix.hover([0.3, 0.65])).Row).toMatch(/label [0-2]$/);
    await matrix.field('Reset zoom').click();
    const seen = new Set([await matrix.picture()]);
    for (const [name, choice] of [
      ['Colour scale', 'off-diagonal range'],
      ['Colours', 'magma'],
      ['Order', 'by cluster'],
      ['Order', 'as given'],
    ]) {
      await matrix.field(name).selectOption(choice);
      expectEntry(await matrix.hover([0.3, 0.6]), limit);
      seen.add(await matrix.picture());
    }
    expect(seen.size).toBe(5);
    expect((await matrix.press('End')).Column).toMatch(/^example 49,/);
  });

  test('choosing an eigenvalue rebuilds the matrix up to it', async () => {
    // A linear kernel of two orthogonal features, whose first component is the first feature's own kernel.
    const x = [
      [3, 1],
      [3, -1],
      [-3, 1],
      [-3, -1],
    ];
    const matrix = await show(b.linear().gram(x));
    expect(await matrix.press('ArrowRight', 'PageDown', 'Home')).toMatchObject({
      'Eigenvalue 1': '36',
      'Share of the trace': '90% up to here',
    });
    await matrix.press('Enter');
    expect(await matrix.field('Rank').getAttribute('aria-valuetext')).toBe('1');
    expect((await matrix.press('PageUp', 'End')).Value).toBe('9');
    await matrix.field('Rank').press('End');
    expect((await matrix.press('End')).Value).toBe('8');
    await matrix.click([0.6, 0.2]);
    expect(await matrix.field('Rank').getAttribute('aria-valuetext')).toBe('1');
    const before = await matrix.picture();
    await matrix.field('Eigenvalues').uncheck();
    expect(await matrix.picture()).not.toBe(before);
  });

  test('empirical, limit and difference follow the scrubbers over width and time', async () => {
    const comparison = b.compareWidths(
      b.mlp({ biasStd: 0.5 }),
      { x: [-2, -1, 1, 3], y: [1, 0, 2, 0] },
      { widths: [4, 64], steps: 50, learningRate: 0.1 },
    );
    const widths = await show(comparison);
    for (const [place, frame] of [
      [1, comparison.kernelTimes.length - 1],
      [0, 2],
      [0, 0],
    ]) {
      await widths.field('Width').fill(String(place));
      await widths.field('Time').fill(String(frame));
      const empirical = comparison.runs[place].kernels[frame];
      const [row, column] = expectEntry(await widths.press('ArrowRight'), empirical, 5e-3);
      expectEntry(await widths.press('PageDown'), comparison.limit);
      const { Difference } = await widths.press('PageDown');
      expect(Number(Difference)).toBeCloseTo(empirical.get(row, column) - comparison.limit.get(row, column), 2);
    }
    await widths.screenshot('widths');
    await widths.field('Difference').uncheck();
    expect(await widths.press('ArrowRight', 'PageDown', 'PageDown')).toHaveProperty('Value');
    await widths.field('Width').press('End');
    expect(String(await widths.export('SVG'))).toMatch(/Width 4, step 0.*Width 64, step 0.*Infinite width/s);
  });

  test('a 2,000 × 2,000 matrix is small, says that it is reduced, and hovers', async () => {
    const large = net.ntk.gram((await b.mnist({ trainSize: 2000, testSize: 0 })).train.x);
    const bundle = await toBundle(large);
    expect(JSON.stringify(bundle, null, 1).length).toBeLessThan(1e6);
    const matrix = await open(bundle);
    expectEntry(await matrix.hover([0.3, 0.6]), large);
    expect(await matrix.root.locator('.bochner-readout canvas').count()).toBe(2);
    expect(String(await matrix.export('SVG'))).toContain('is reduced from 2,000 × 2,000');
  });

  test('a chart switches its curves and its log axes', async () => {
    const rows = ['a', 'b', 'c'].flatMap((name, rank) => [1, 10, 100].map((x) => ({ name, x, y: x ** (rank + 1) })));
    const chart = await show(b.chart(rows, { x: 'x', y: 'y', color: 'name' }));
    await chart.field('Log x').check();
    await chart.field('Log y').check();
    expect(await chart.hover([0.53, 0.5])).toEqual({ '': 'c', x: '10', y: '1000' });
    await chart.field('c').uncheck();
    expect(await chart.hover([0.53, 0.5])).toEqual({ '': 'b', x: '10', y: '100' });
  });

  test('a figure follows the width and the dark theme, and lets go of the page when it is removed', async () => {
    const spectrum = await show(posterior);
    const width = async () => (await spectrum.canvas.boundingBox())?.width;
    await expect.poll(width, PATIENCE).toBeGreaterThan(800);
    await page.setViewportSize({ width: 520, height: 900 });
    await expect.poll(width, PATIENCE).toBeLessThan(440);
    await command('apputils:change-theme', { theme: 'JupyterLab Dark' });
    const corner = () => spectrum.canvas.evaluate((canvas) => canvas.getContext('2d').getImageData(1, 1, 1, 1).data[0]);
    await expect.poll(corner, PATIENCE).toBe(0x11);
    await page.locator('#jupyterlab-splash').waitFor({ state: 'detached' });
    await spectrum.screenshot('spectrum-dark-narrow');
    await page.setViewportSize({ width: 1100, height: 900 });
    await expect.poll(width, PATIENCE).toBeGreaterThan(800);

    await page.evaluate(() => void (window.drawn = new WeakRef(document.querySelector('.bochner-stage canvas'))));
    await command('notebook:clear-all-cell-outputs');
    expect(await page.locator('.bochner-widget').count()).toBe(0);
    // Vega's shape generators point at the last canvas until they draw on another.
    await show(posterior);
    const isFreed = async () => {
      await page.requestGC();
      return page.evaluate(() => window.drawn.deref() === undefined);
    };
    await expect.poll(isFreed, PATIENCE).toBe(true);
  });

  test('in a notebook that is not trusted, an output runs nothing and fetches nothing', async ({ onTestFinished }) => {
    const requests = [];
    const server = createServer((request, response) => response.end(requests.push(request.url) && '[]')).listen(
      0,
      '127.0.0.1',
    );
    await once(server, 'listening');
    onTestFinished(() => server.close());
    const url = `http://127.0.0.1:${server.address().port}/`;
    const markup = `<img src="${url}label" onerror="window.ran=1"><script>window.ran=1</script>'"\\`;
    const script = { expr: 'warn(window.ran = 1)', signal: 'warn(window.ran = 1)' };
    const labelled = new b.Examples(Float64Array.of(1, 2), [2, 1], [markup, 'plain']);
    const made = [
      b.plot(posterior, { title: markup, labels: [markup], xLabel: markup, description: markup }),
      b.plot(net.ntk.gram(labelled), { labels: [markup] }),
      b.chart([{ [markup]: markup, y: 1 }], { x: markup, y: 'y' }),
    ];
    const [first, ...others] = await Promise.all(made.map((figure) => toBundle(figure)));
    const tampered = (figure) => ({
      metadata: {},
      data: {
        [FIGURE_MIME_TYPE]: figure,
        'application/vnd.vegalite.v5+json': {
          data: { url: `${url}spec` },
          params: [{ name: 'a', ...script }],
          mark: 'point',
        },
      },
    });
    const layer = { mark: 'line', label: script, x: [1, 2], y: [1, 2], data: { url }, href: url };
    const panel = { title: script, xTitle: script, yTitle: 'y', layers: [layer], data: { url } };
    const scripted = {
      ...made[2],
      title: script,
      description: 'Scripted.',
      data: { url },
      style: { colors: [`url(${url}paint)`], height: script, yRange: [0, 3] },
      view: { type: 'chart', panels: [panel] },
    };
    const linked = {
      ...scripted,
      view: { type: 'chart', panels: [{ ...panel, layers: [{ ...layer, y: { url: `${url}values` } }] }] },
    };

    const spectrum = await open(first);
    expect(await page.evaluate(() => jupyterapp.shell.currentWidget.model.cells.get(0).trusted)).toBe(false);
    expect((await spectrum.press('End'))['']).toBe(markup);
    expect(await spectrum.root.getByRole('checkbox', { name: markup }).isChecked()).toBe(true);
    for (const bundle of [first, ...others, tampered(scripted)]) {
      const figure = await open(bundle, tampered(linked));
      expect(Object.keys(await figure.press('Home')).length).toBeGreaterThan(1);
      expect(String(await figure.export('SVG'))).not.toMatch(/<script|<img|url\(http/);
      await page.getByText('This figure is damaged').waitFor();
      expect(await page.locator('.jp-OutputArea :is(img, script)').count()).toBe(0);
    }
    await page.evaluate((url) => fetch(`${url}control`, { mode: 'no-cors' }), url);
    expect([await page.evaluate(() => window.ran), requests]).toEqual([undefined, ['/control']]);
  });

  test('stock JupyterLab draws the figures from their Vega-Lite', async () => {
    const stock = await browser.newPage({ viewport: { width: 1100, height: 1600 } });
    stock.setDefaultTimeout(PATIENCE.timeout);
    await stock.route('**/@bochner/labextension/**', (route) => route.abort());
    await enterLab(stock);
    const values = [posterior, limit, b.chart([{ x: 'a', y: 1 }], { x: 'x', y: 'y' })];
    writeNotebook('stock.ipynb', [cellOf(...(await Promise.all(values.map((value) => toBundle(value)))))]);
    await openWithoutKernel('stock.ipynb', stock);
    /** The share of each canvas that has a strong colour, as the band, the heat map and the bar have. */
    const coloured = () =>
      stock.locator('.vega-embed canvas').evaluateAll((all) =>
        all.map((canvas) => {
          const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
          return data.filter((red, at) => at % 4 === 0 && data[at + 2] - red > 12).length / (data.length / 4) > 0.02;
        }),
      );
    await expect.poll(coloured, PATIENCE).toEqual([true, true, true]);
    expect(await stock.locator('.bochner-widget').count()).toBe(0);
    await stock.screenshot({ path: join(ROOT, 'test-results/stock.png') });
    await stock.close();
  });
});

test('nbconvert, with no browser, puts every figure in its page', async () => {
  const sources = [
    "import * as b from 'bochner';\nb.bayesianAr(await b.sunspots())",
    'b.mlp().kernels([1, 2, 3])',
    'b.plot((await b.mnist({ trainSize: 20, testSize: 0 })).train)',
  ];
  writeNotebook(
    'convert.ipynb',
    sources.map((source) => ({ source })),
    { kernelspec: { name: 'bochner', display_name: 'Bochner', language: 'typescript' } },
  );
  const data = join(folder, '.jupyter');
  await writeJupyterData(data);
  const nbconvert = join(dirname(await ensureJupyterLab()), 'jupyter-nbconvert');
  const env = { JUPYTER_PATH: data, JUPYTER_DATA_DIR: data, JUPYTER_CONFIG_DIR: data, IPYTHONDIR: data };
  const { code, stderr } = await run(nbconvert, ['--execute', '--to', 'html', 'convert.ipynb'], { cwd: folder, env });
  expect(code, stderr).toBe(0);
  expect(
    readFileSync(join(folder, 'convert.html'), 'utf8').match(/<img[^>]*src="data:image\/png;base64,/g),
  ).toHaveLength(3);
});
