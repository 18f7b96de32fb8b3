import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import which from 'which';
import { startLab } from '../support/lab.js';
import { BOCHNER, ROOT, temporaryFolder } from '../support/processes.js';

const NAMES = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
];
const executablePath =
  process.env.BOCHNER_BROWSER ?? NAMES.map((name) => which.sync(name, { nothrow: true })).find(Boolean);

if (!executablePath) {
  const advice =
    'The browser tests need Chromium or Chrome. Install one (on Debian: apt install chromium), or set BOCHNER_BROWSER to its path.';
  if (process.env.CI) throw new Error(advice);
  process.stderr.write(`${advice}\n`);
}

describe.runIf(executablePath)('the tour in JupyterLab', () => {
  const folder = temporaryFolder();
  const errors = [];
  let lab, browser, page;

  const command = (id, args) =>
    page.evaluate(([id, args]) => jupyterapp.commands.execute(id, args).then(() => {}), [id, args]);
  const screenshot = (name) => page.screenshot({ path: join(ROOT, `test-results/${name}.png`) });

  async function figure(description) {
    const found = page.locator('.bochner-figure', { has: page.locator(`[aria-label^="${description}"]`) }).first();
    await found.evaluate((node) => node.scrollIntoView({ block: 'center' }));
    await found.locator('canvas').waitFor();
    return found;
  }

  /** Points at a fraction of the figure's width and height, and reads the tooltip. */
  async function hover(widget, across, down) {
    await page.mouse.move(0, 0);
    await page.waitForTimeout(300);
    const { x, y, width, height } = await widget.locator('canvas').boundingBox();
    await page.mouse.move(x + across * width, y + down * height, { steps: 3 });
    const rows = page.locator('#vg-tooltip-element.visible tr');
    await rows.first().waitFor();
    return Object.fromEntries(
      await rows.evaluateAll((all) =>
        all.map((row) => [...row.cells].map((cell) => cell.textContent.replace(/:$/, ''))),
      ),
    );
  }

  async function zoomIn(widget, across, down) {
    await hover(widget, across, down);
    await page.mouse.wheel(0, -1200);
  }

  beforeAll(async () => {
    copyFileSync(join(ROOT, 'notebooks/tour.ipynb'), join(folder, 'tour.ipynb'));
    lab = await startLab(
      process.execPath,
      [BOCHNER, 'lab', `--LabApp.user_settings_dir=${join(folder, '.settings')}`],
      folder,
    );
    browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
    page = await browser.newPage({ viewport: { width: 1100, height: 900 } });
    page.on('pageerror', (error) => error.stack?.includes('@bochner') && errors.push(error.message));
    await page.goto(`${lab.origin}/lab/tree/tour.ipynb?token=${lab.token}&reset`);
    await page.locator('.bochner-figure canvas').first().waitFor();
    await command('application:toggle-left-area');
    await page.addStyleTag({ content: '.Toastify { display: none }' });
  });

  afterAll(async () => {
    await browser?.close();
    await lab?.stop();
  });

  test('the server wants its token', async () => {
    expect((await fetch(`${lab.origin}/api/contents`)).status).toBe(403);
  });

  test('every cell runs', async () => {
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
  });

  test('the spectrum hovers, zooms and switches to a linear axis', async () => {
    await page.evaluate(() => jupyterapp.shell.currentWidget.content.scrollToItem(0));
    const spectrum = await figure('Power against frequency');
    const before = await hover(spectrum, 0.8, 0.65);
    expect(Number(before.Frequency)).toBeGreaterThan(0.35);
    expect(before).toMatchObject({
      Period: expect.stringMatching(/years$/),
      Power: expect.stringMatching(/dB$/),
      Band: expect.stringContaining(' to '),
    });
    await hover(spectrum, 0.26, 0.36);
    await screenshot('spectrum');
    await zoomIn(spectrum, 0.24, 0.35);
    expect(Number((await hover(spectrum, 0.8, 0.65)).Frequency)).toBeLessThan(0.25);
    await spectrum.getByLabel('Power', { exact: true }).selectOption('linear');
    const linear = await hover(spectrum, 0.8, 0.8);
    expect(linear.Power).not.toContain('dB');
    expect(Number(linear.Frequency)).toBeLessThan(0.25);
    await screenshot('spectrum-zoomed');
    await spectrum.getByText('Reset zoom').click();
    expect(Number((await hover(spectrum, 0.8, 0.8)).Frequency)).toBeGreaterThan(0.35);
  });

  test('the kernel matrix hovers, zooms and changes its colour scale', async () => {
    await page.evaluate(() => jupyterapp.shell.currentWidget.content.scrollToItem(8));
    const matrix = await figure('Heat map');
    const before = await hover(matrix, 0.37, 0.8);
    expect(before).toMatchObject({
      Value: expect.stringMatching(/\d/),
      Row: expect.stringMatching(/^example \d+, label [7-9]$/),
    });
    await screenshot('matrix');
    await zoomIn(matrix, 0.1, 0.22);
    expect((await hover(matrix, 0.37, 0.8)).Row).toMatch(/label [0-3]$/);
    const picture = () => matrix.locator('canvas').evaluate((canvas) => canvas.toDataURL());
    const full = await picture();
    await matrix.getByLabel('Colour scale').selectOption('off-diagonal range');
    await expect.poll(picture).not.toBe(full);
    await screenshot('matrix-zoomed');
  });

  test('a comparison of widths scrubs through time', async () => {
    const source = `import * as bochner from 'bochner';
      bochner.compareWidths(bochner.mlp({ biasStd: 0.5 }), { x: [-2, -1, 1, 3], y: [1, 0, 2, 0] }, { widths: [4, 64], steps: 50, learningRate: 0.1 })`;
    await page.evaluate((source) => {
      const { content, model } = jupyterapp.shell.currentWidget;
      model.sharedModel.addCell({ cell_type: 'code', source });
      content.activeCellIndex = model.cells.length - 1;
      content.deselectAll();
      return content.scrollToItem(content.activeCellIndex);
    }, source);
    await command('notebook:run-cell');
    const widths = await figure('Heat maps of the NTK');
    const atEnd = await hover(widths, 0.15, 0.5);
    await widths.getByLabel('Time').press('Home');
    await widths.getByText('step 0').waitFor();
    expect((await hover(widths, 0.15, 0.5)).Value).not.toBe(atEnd.Value);
    await screenshot('widths');
  });

  test('figures follow the dark theme without running again', async () => {
    await command('apputils:change-theme', { theme: 'JupyterLab Dark' });
    await page.evaluate(() => jupyterapp.shell.currentWidget.content.scrollToItem(12));
    const losses = await figure('Training loss');
    const corner = () =>
      losses.locator('canvas').evaluate((canvas) => canvas.getContext('2d').getImageData(1, 1, 1, 1).data[0]);
    await expect.poll(corner, { timeout: 20_000 }).toBe(0x11);
    await page.locator('#jupyterlab-splash').waitFor({ state: 'detached' });
    await screenshot('losses-dark');
    expect(errors).toEqual([]);
  });
});
