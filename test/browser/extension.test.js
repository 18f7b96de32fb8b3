import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as bochner from 'bochner';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { executablePath, PATIENCE } from '../support/browser.js';
import { startLab } from '../support/lab.js';
import { BOCHNER, ROOT, temporaryFolder } from '../support/processes.js';

const EXPLORER = 'application/vnd.bochner.explorer.v1+json';
const METADATA = { kernelspec: { name: 'bochner', display_name: 'Bochner (TypeScript)', language: 'typescript' } };

const folder = temporaryFolder();
const errors = [];
let lab, browser, page;

const command = (id, args) =>
  page.evaluate(([id, args]) => jupyterapp.commands.execute(id, args).then(() => {}), [id, args]);
const screenshot = (name, of = page) => of.screenshot({ path: join(ROOT, `test-results/${name}.png`) });
const currentPath = () =>
  page.evaluate(async () => {
    const { context, sessionContext } = jupyterapp.shell.currentWidget ?? {};
    await Promise.all([context?.ready, sessionContext?.ready]);
    return context?.path;
  });
const read = (path) => JSON.parse(readFileSync(join(folder, path), 'utf8'));
const fixture = (type) => JSON.parse(readFileSync(join(ROOT, `test/fixtures/explorers/v1-${type}.json`), 'utf8'));
const inView = () => page.locator('.jp-NotebookPanel:not(.lm-mod-hidden)');

function writeNotebook(path, ...cells) {
  const whole = cells.map((cell) => ({
    cell_type: 'code',
    metadata: {},
    execution_count: null,
    outputs: [],
    source: '',
    ...cell,
  }));
  writeFileSync(
    join(folder, path),
    JSON.stringify({ nbformat: 4, nbformat_minor: 4, metadata: METADATA, cells: whole }),
  );
}

async function open(path, options) {
  await command('docmanager:open', { path, factory: 'Notebook', ...options });
  await page.evaluate(() => jupyterapp.shell.currentWidget.context.ready);
}

async function closeAll() {
  await page.evaluate(async () => {
    for (const widget of [...jupyterapp.shell.widgets('main')]) widget.dispose();
    await jupyterapp.serviceManager.sessions.shutdownAll();
  });
}

async function fromPalette(label) {
  await command('apputils:activate-command-palette');
  await page.keyboard.insertText(label);
  await page.locator('.lm-CommandPalette-item', { hasText: label }).first().click();
}

describe.runIf(executablePath)('the extension in JupyterLab', { timeout: 600_000 }, () => {
  beforeAll(async () => {
    // Cells that are out of sight would not be drawn.
    const settings = join(folder, '.settings');
    for (const [plugin, values] of Object.entries({
      'notebook-extension/tracker': { windowingMode: 'none' },
      'apputils-extension/notification': { fetchNews: 'false' },
    })) {
      mkdirSync(join(settings, '@jupyterlab', plugin, '..'), { recursive: true });
      writeFileSync(join(settings, '@jupyterlab', `${plugin}.jupyterlab-settings`), JSON.stringify(values));
    }
    const args = [`--LabApp.user_settings_dir=${settings}`, `--LabApp.workspaces_dir=${join(folder, '.workspaces')}`];
    lab = await startLab(process.execPath, [BOCHNER, 'lab', ...args], folder);
    browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
    const context = await browser.newContext({
      viewport: { width: 1250, height: 900 },
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    page = await context.newPage();
    page.setDefaultTimeout(PATIENCE.timeout);
    page.on('pageerror', (error) => error.stack?.includes('@bochner') && errors.push(error.message));
    await page.goto(`${lab.origin}/lab?token=${lab.token}`);
    await page.locator('.jp-LauncherCard[data-category="Bochner"]').first().waitFor(PATIENCE);
    await page.locator('#jupyterlab-splash').waitFor({ state: 'detached' });
  });

  afterAll(async () => {
    await browser?.close();
    await lab?.stop();
  });

  const card = (label) => page.locator('.jp-LauncherCard[data-category="Bochner"]:visible', { hasText: label });

  test('the launcher opens a new notebook, which is highlighted and has help', async () => {
    await screenshot('launcher');
    await card('New Notebook').click();
    const editor = inView().locator('.cm-content').first();
    await expect.poll(() => editor.textContent(), PATIENCE).toContain("from 'bochner';");
    await page.waitForFunction(() => jupyterapp.shell.currentWidget.sessionContext.session?.kernel?.status === 'idle');
    await editor.click();
    await page.keyboard.press('Control+End');
    await page.keyboard.insertText('\ninterface Shape { size: number }\nbayesianAr(');
    const colourOf = (word) => editor.getByText(word, { exact: true }).evaluate((node) => getComputedStyle(node).color);
    await expect.poll(async () => (await colourOf('interface')) === (await colourOf('import')), PATIENCE).toBe(true);
    await expect.poll(async () => (await colourOf('interface')) === (await colourOf('size')), PATIENCE).toBe(false);
    await page.keyboard.press('Shift+Tab');
    await expect
      .poll(() => page.locator('.jp-Tooltip').textContent(), PATIENCE)
      .toMatch(/autoregression[^]*The number of lags/);
    await screenshot('help');
    await page.keyboard.press('Escape');
    await closeAll();
  });

  test('200 cells all finish, and 3,000 printed lines all arrive', async () => {
    const cells = Array.from({ length: 199 }, (_, index) => ({ source: String(index) }));
    writeNotebook('long.ipynb', ...cells, { source: 'for (let line = 0; line < 3000; line++) console.log(line);' });
    await open('long.ipynb');
    await page.evaluate(() => jupyterapp.shell.currentWidget.sessionContext.ready);
    await command('notebook:run-all-cells');
    const outputs = await page.evaluate(() =>
      jupyterapp.shell.currentWidget.model.toJSON().cells.map(({ outputs }) => outputs),
    );
    expect(outputs.pop()[0].text.trim().split('\n').map(Number)).toEqual([...Array(3000).keys()]);
    expect(outputs.map(([{ data }]) => data['text/plain'])).toEqual(cells.map(({ source }) => source));
    await closeAll();
  });

  test('the gallery opens copies, and replaces no file', async () => {
    writeFileSync(join(folder, 'tour.ipynb'), 'mine');
    await card('Examples').click();
    const examples = page.locator('.bochner-example');
    await examples.first().waitFor();
    expect(await examples.count()).toBe(
      readdirSync(join(ROOT, 'notebooks')).filter((name) => name.endsWith('.ipynb')).length,
    );
    await expect
      .poll(
        () =>
          examples
            .first()
            .locator('img')
            .evaluate((image) => image.naturalWidth),
        PATIENCE,
      )
      .toBeGreaterThan(0);
    await screenshot('examples');
    await examples.filter({ hasText: 'A tour of Bochner' }).click();
    await expect.poll(currentPath, PATIENCE).toBe('tour-2.ipynb');
    await closeAll();
    await fromPalette('Open the Bochner Tour');
    await expect.poll(currentPath, PATIENCE).toBe('tour-3.ipynb');
    expect(readFileSync(join(folder, 'tour.ipynb'), 'utf8')).toBe('mine');
    expect([read('tour-2.ipynb').cells[0].source].flat()[0]).toContain('A tour of Bochner');
    await closeAll();
  });

  async function contextMenu(name) {
    await command('filebrowser:refresh');
    await page.locator('.jp-DirListing-itemText').getByText(name, { exact: true }).click({ button: 'right' });
    await page.locator('.lm-Menu').waitFor();
    return page.locator('.lm-Menu-item:not(.lm-mod-hidden)', { hasText: 'Estimate Spectrum' });
  }

  test('Estimate Spectrum writes and runs a notebook beside a data file, whose name stays text', async () => {
    const stem = 'it\'s "); throw 1; (" `${x}` <b>';
    const sunspots = join(ROOT, 'packages/datasets/data/sunspots.csv');
    mkdirSync(join(folder, 'my data'));
    copyFileSync(sunspots, join(folder, `my data/${stem}.csv`));
    writeFileSync(join(folder, 'my data/years.CSV.gz'), gzipSync(readFileSync(sunspots)));
    writeFileSync(join(folder, 'my data/notes.md'), '');
    await command('filebrowser:go-to-path', { path: 'my data' });
    expect(await (await contextMenu('notes.md')).count()).toBe(0);
    await page.keyboard.press('Escape');
    const item = await contextMenu(`${stem}.csv`);
    await screenshot('context-menu');
    await item.click();
    await inView()
      .getByText(/Period +10\.\d+ years +\(95% interval/)
      .waitFor(PATIENCE);
    await expect.poll(() => JSON.stringify(read(`my data/${stem}-spectrum.ipynb`)), PATIENCE).toContain('95% interval');
    await screenshot('estimate-spectrum');
    await closeAll();
  });

  test('it asks which of several columns, and sends uneven times to Lomb-Scargle', async () => {
    const source = bochner.random(2);
    const times = Array.from({ length: 200 }, () => 100 * source.uniform()).sort((a, b) => a - b);
    const rows = times.map((t) => [t, source.normal(), Math.sin((2 * Math.PI * t) / 7.5) + 0.1 * source.normal()]);
    writeFileSync(
      join(folder, 'my data/star.tsv'),
      [['time', 'noise', "it's <b>"], ...rows].map((row) => row.join('\t')).join('\n'),
    );
    await (await contextMenu('star.tsv')).click();
    await page.locator('.jp-Dialog select').selectOption("it's <b>", PATIENCE);
    await page.locator('.jp-Dialog .jp-mod-accept').click();
    await expect
      .poll(() => JSON.stringify(read('my data/star-spectrum.ipynb')), PATIENCE)
      .toMatch(/Period +7\.(49|50)/);
    await closeAll();
  });

  test('the settings change what it writes', async () => {
    await fromPalette('Bochner Settings');
    await page.locator('.jp-PluginList-entry', { hasText: 'Bochner' }).click();
    const saved = () => {
      const path = join(folder, '.settings/@bochner/labextension/plugin.jupyterlab-settings');
      return existsSync(path) ? readFileSync(path, 'utf8') : '';
    };
    const field = (name) => page.locator(`[id$="plugin_${name}"]`);
    const sourcesOf = (path) => read(path).cells.map(({ source }) => source.at(-1));
    await field('firstCell').fill('// Mine');
    await field('publishFolder').fill('web pages');
    await field('level').fill('0.8');
    await field('addExplorer').check();
    await field('runAtOnce').uncheck();
    await expect.poll(saved, PATIENCE).toContain('"runAtOnce": false');
    await screenshot('settings');
    await (await contextMenu('years.CSV.gz')).click();
    await expect.poll(currentPath, PATIENCE).toBe('my data/years-spectrum.ipynb');
    expect(sourcesOf('my data/years-spectrum.ipynb').slice(3)).toEqual([
      'posterior.peak({ level: 0.8 })',
      'explore(signal)',
    ]);

    await fromPalette('Bochner Settings');
    await field('spectrumMethod').selectOption({ label: 'welch' });
    await expect.poll(saved, PATIENCE).toContain('"spectrumMethod": "welch"');
    await (await contextMenu('years.CSV.gz')).click();
    await expect.poll(currentPath, PATIENCE).toBe('my data/years-spectrum-2.ipynb');
    expect(sourcesOf('my data/years-spectrum-2.ipynb')).toContain('welch(signal)');
    expect(await page.evaluate(() => jupyterapp.shell.currentWidget.model.cells.get(1).executionCount)).toBeNull();

    await fromPalette('New Bochner Notebook');
    await expect.poll(currentPath, PATIENCE).toBe('my data/Untitled.ipynb');
    expect(sourcesOf('my data/Untitled.ipynb')).toEqual(['// Mine']);
    await closeAll();
  });

  test('Publish saves the notebook and writes its page, or names the cell that fails', async () => {
    writeNotebook('my data/a "note".ipynb', { source: '1' });
    await open('my data/a "note".ipynb');
    const type = (source) =>
      page.evaluate(
        (source) => jupyterapp.shell.currentWidget.model.cells.get(0).sharedModel.setSource(source),
        source,
      );
    const dialog = page.locator('.jp-Dialog');
    await type('1111 * 1111');
    await fromPalette('Publish Notebook');
    const path = /The page is (.*\.html)\./.exec(await dialog.textContent(PATIENCE))[1];
    expect(path).toMatch(/^my data\/web pages\//);
    const [tab] = await Promise.all([
      page.context().waitForEvent('page'),
      dialog.getByRole('button', { name: 'Open' }).click(),
    ]);
    await tab.getByText('1234321').waitFor();
    await tab.close();
    await type('throw new Error("<b>no</b>")');
    await fromPalette('Publish Notebook');
    expect(await dialog.textContent(PATIENCE)).toMatch(/Publish Notebook failed.*cell 1[^]*<b>no<\/b>/);
    await dialog.getByRole('button', { name: 'Close' }).click();
    expect(readFileSync(join(folder, path), 'utf8')).toContain('1234321');
    const sessions = await (await fetch(`${lab.origin}/api/sessions?token=${lab.token}`)).json();
    expect(sessions.filter(({ type }) => type !== 'notebook')).toEqual([]);
    await closeAll();
  });

  describe('explorers', () => {
    const explorer = (type) =>
      inView()
        .getByRole('group', { name: `Explorer of a ${type}` })
        .first();
    const summary = (root) => root.getByRole('status').first().textContent();
    const settled = (root) => root.and(page.locator('[data-state=ready], [data-state=failed]')).waitFor(PATIENCE);
    const pictures = (root) => root.locator('canvas').evaluateAll((all) => all.map((canvas) => canvas.toDataURL()));
    const control = (root, label) => root.getByLabel(label, { exact: true }).first();

    /** Sets a control, and checks that the first `redrawn` figures change. */
    async function change(root, label, value, redrawn = 1) {
      const before = await pictures(root);
      await (typeof value === 'string'
        ? control(root, label).selectOption(value)
        : control(root, label).fill(String(value)));
      await settled(root);
      const after = await pictures(root);
      for (let index = 0; index < redrawn; index++)
        expect(after[index] !== before[index], `${label}, figure ${index}`).toBe(true);
    }

    /** Copies an explorer's code, runs it in a new cell with one more line, and gives that line's text. */
    async function runCopied(root, more) {
      await root.getByRole('button', { name: 'Copy code' }).click();
      await root.getByText('Copied:').waitFor();
      const code = await page.evaluate(() => navigator.clipboard.readText());
      const printed = await page.evaluate(async (code) => {
        const request = jupyterapp.shell.currentWidget.sessionContext.session.kernel.requestExecute({ code });
        let text;
        request.onIOPub = ({ content }) => (text = content.data?.['text/plain'] ?? content.evalue ?? text);
        await request.done;
        return text;
      }, `${code}\n;${more}`);
      return { code, printed };
    }

    beforeAll(async () => {
      await command('application:toggle-left-area');
      writeNotebook(
        'explorers.ipynb',
        {
          source:
            "import { explore, mlp, mnist, sunspots } from 'bochner';\nconst years = await sunspots();\nexplore(years)",
        },
        {
          source:
            "const { train } = await mnist({ trainSize: 50, testSize: 50 });\nexplore(mlp({ hiddenLayers: 2, activation: 'erf', biasStd: 0.05 }), train.x, train.y)",
        },
      );
      await open('explorers.ipynb');
      await page.evaluate(() => jupyterapp.shell.currentWidget.sessionContext.ready);
      await command('notebook:run-all-cells');
      for (const type of ['series', 'network']) await settled(explorer(type));
      await command('docmanager:save');
    });

    test('each control of a series recomputes it, and its code gives the same in the kernel', async () => {
      const root = explorer('series');
      await screenshot('explorer-series', root);
      const first = await summary(root);
      for (const [label, value] of [
        ['Order', 12],
        ['From', 50],
        ['To', 250],
        ['Prior', 'grid search'],
        ['Prior', 'your own'],
        ['λ', 1],
        ['α', 2],
        ['β', 1.5],
      ])
        await change(root, label, value);
      await control(root, 'Order').press('ArrowDown');
      await settled(root);
      const { code, printed } = await runCopied(root, 'fit.closedForm.logEvidence');
      expect(code).toContain(
        'bayesianAr(years.slice({ from: 1750, to: 1950 }), { order: 11, prior: { lambda: 10, alpha: 100, beta: 32 }',
      );
      expect(await summary(root)).toBe(`201 samples. Log evidence ${Number(printed).toFixed(1)}.`);
      await screenshot('explorer-series-prior', root);

      await control(root, 'From').fill('308');
      await settled(root);
      expect(await summary(root)).toContain('expected at least 13 samples, got 10');
      await root.getByRole('button', { name: 'Reset', exact: true }).first().click();
      await settled(root);
      expect(await summary(root)).toBe(first);
    });

    test('each control of a network recomputes it, and its code gives the same in the kernel', async () => {
      const root = explorer('network');
      await screenshot('explorer-network', root);
      for (const [label, value] of [
        ['Depth', 5],
        ['Activation', 'relu'],
        ['σ_w', 1.41],
        ['σ_b', 0.3],
      ])
        await change(root, label, value, 3);
      await change(root, 'Kernel', 'NNGP', 2);
      const { code, printed } = await runCopied(root, 'gp.logEvidence');
      expect(code).toContain("mlp({ hiddenLayers: 5, activation: 'relu', biasStd: 0.3, weightStd: 1.41");
      expect(await summary(root)).toContain(`Log evidence ${Number(printed).toFixed(1)}.`);
    });

    test('reopened with no kernel, a burst of changes ends at the last, and skips the rest', async () => {
      await closeAll();
      await open('explorers.ipynb', { kernelPreference: { shouldStart: false, canStart: false } });
      const root = explorer('series');
      await settled(root);
      await control(root, 'To').evaluate(async (slider) => {
        const { postMessage } = Worker.prototype;
        window.requests = 0;
        Worker.prototype.postMessage = function (...args) {
          window.requests++;
          postMessage.apply(this, args);
        };
        for (let last = 200; last >= 100; last--) {
          slider.value = last;
          slider.dispatchEvent(new Event('input'));
          await Promise.resolve();
        }
      });
      await settled(root);
      const years = await bochner.sunspots();
      expect(await summary(root)).toBe(bochner.explore(years, { to: 1800 }).summary);
      expect(await page.evaluate(() => window.requests)).toBeLessThan(4);
      expect(await (await fetch(`${lab.origin}/api/kernels?token=${lab.token}`)).json()).toEqual([]);
    });

    test('they follow the dark theme and a narrow window, and end their workers when closed', async () => {
      await command('apputils:change-theme', { theme: 'JupyterLab Dark' });
      await page.waitForSelector('body[data-jp-theme-light="false"]', { state: 'attached' });
      await page.locator('#jupyterlab-splash').waitFor({ state: 'detached' });
      for (const [name, width] of Object.entries({ dark: 1250, narrow: 480 })) {
        await page.setViewportSize({ width, height: 1500 });
        for (const type of ['series', 'network']) {
          const root = explorer(type);
          await root.scrollIntoViewIfNeeded();
          const overflow = () =>
            root.evaluate(
              (node) =>
                Math.max(
                  ...[...node.querySelectorAll('canvas, input, button')].map(
                    (part) => part.getBoundingClientRect().right,
                  ),
                ) - node.getBoundingClientRect().right,
            );
          await expect.poll(overflow, PATIENCE).toBeLessThan(1);
          await screenshot(`explorer-${type}-${name}`, root);
        }
      }
      expect(page.workers().length).toBeGreaterThan(0);
      await closeAll();
      await expect.poll(() => page.workers().length, PATIENCE).toBe(0);
      await card('Examples').waitFor();
      await screenshot('launcher-dark-narrow');
      await fromPalette('Bochner Examples');
      await page.locator('.bochner-example').first().waitFor();
      await screenshot('examples-dark-narrow');
      await page.setViewportSize({ width: 1250, height: 900 });
    });

    test("a stranger's explorers run nothing, fetch nothing, and cannot hang the page", async () => {
      const fetched = [];
      const server = createServer((request, response) => response.end(void fetched.push(request.url))).listen(
        0,
        '127.0.0.1',
      );
      await once(server, 'listening');
      const url = `http://127.0.0.1:${server.address().port}`;
      const markup = `<img src="${url}/picture" onerror="window.ran = true"></script>`;
      const [marked, named, huge, slow] = ['series', 'series', 'network', 'network'].map(fixture);
      Object.assign(marked, { summary: markup, warnings: [markup], data: { url } });
      Object.assign(marked.subject.options, { name: markup, unit: markup, timeUnit: markup });
      Object.assign(marked.figures[0], { title: markup, description: markup });
      named.subject.names.series = `fetch("${url}")`;
      huge.subject.x.shape = [1e6, 1e6];
      Object.assign(slow.subject.settings, { depth: 1000, activation: 'tanh', weightStd: 50 });
      const outputs = [marked, named, huge, slow, null].map((data) => ({
        output_type: 'display_data',
        metadata: {},
        data: { [EXPLORER]: data ?? {} },
      }));
      writeNotebook('stranger.ipynb', { outputs });
      try {
        await open('stranger.ipynb', { kernelPreference: { shouldStart: false, canStart: false } });
        expect(await page.evaluate(() => jupyterapp.shell.currentWidget.model.cells.get(0).trusted)).toBe(false);
        const [series, network] = ['series', 'network'].map(explorer);
        await page.mouse.move(0, 0);
        await settled(series);
        await settled(network);
        expect(await summary(series)).toBe(markup);
        expect(await inView().getByText('This explorer cannot be shown').count()).toBe(3);
        await change(series, 'Order', 3);
        // A setting that would take minutes gives way to the next.
        await control(network, 'σ_b').fill('1');
        await control(network, 'Activation').selectOption('relu');
        await control(network, 'Depth').fill('2');
        await settled(network);
        expect(await summary(network)).toMatch(/^Leave-one-out/);
        expect(await page.evaluate(() => window.ran)).toBeUndefined();
        expect(await inView().locator('img').count()).toBe(0);
        expect(fetched).toEqual([]);
        expect(errors).toEqual([]);
      } finally {
        server.close();
      }
    });
  });
});
