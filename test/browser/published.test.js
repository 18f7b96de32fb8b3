import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { publish } from '@bochner/notebook';
import * as b from 'bochner';
import { chromium } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { executablePath, PATIENCE } from '../support/browser.js';
import { code, prose, writeNotebook } from '../support/pages.js';
import { ROOT, temporaryFolder } from '../support/processes.js';

describe.runIf(executablePath)('a published page', { timeout: 600_000 }, () => {
  const out = temporaryFolder();
  let browser, page, troubles;

  async function open(path, options = {}) {
    const context = await browser.newContext({ offline: true, viewport: { width: 1280, height: 900 }, ...options });
    troubles = [];
    context.on(
      'request',
      (request) => /^(blob|data):/.test(request.url()) || request.isNavigationRequest() || troubles.push(request.url()),
    );
    page = await context.newPage();
    page.setDefaultTimeout(PATIENCE.timeout);
    page.on('pageerror', (error) => troubles.push(error.message));
    page.on('console', (message) => message.type() === 'error' && troubles.push(message.text()));
    await page.goto(pathToFileURL(path).href);
  }

  const cell = (text) => page.locator('.cell', { has: page.locator('.input', { hasText: text }) }).first();
  const press = (within, name) => within.getByRole('button', { name, exact: true }).click();
  const idle = () => page.locator('.run-all:enabled').waitFor(PATIENCE);
  const output = async (section) =>
    (await section.locator('.outputs:visible > pre').allTextContents()).map((text) => text.trimEnd()).join('\n');

  /** Gives the cell by its number, since its text changes. */
  async function edit(text, change) {
    const section = page.locator(`[data-cell="${await cell(text).getAttribute('data-cell')}"]`);
    const source = await section.locator('.input > pre').textContent();
    await press(section, 'Edit');
    await page.keyboard.press('ControlOrMeta+A');
    await page.keyboard.insertText(change(source));
    return section;
  }

  async function run(section) {
    await press(section, 'Run');
    await idle();
    return output(section);
  }

  beforeAll(async () => void (browser = await chromium.launch({ executablePath })));
  afterAll(() => browser?.close());
  afterEach(async () => {
    await page.context().close();
    expect(troubles).toEqual([]);
  });

  describe('of the tour', () => {
    let path;
    beforeAll(async () => void ([path] = await publish([join(ROOT, 'notebooks/tour.ipynb')], { out })));

    test('is small, and shows its text and figures before any script', async () => {
      expect(statSync(path).size).toBeLessThan(3e6);
      const html = readFileSync(path, 'utf8');
      expect(html.indexOf('<script')).toBeGreaterThan(html.indexOf('</footer>'));
      await open(path, { javaScriptEnabled: false, viewport: { width: 375, height: 700 } });
      expect(await page.locator('h1').innerText()).toBe('A tour of Bochner');
      expect(await page.locator('.math svg').first().isVisible()).toBe(true);
      const { width, height } = await page.locator('.picture img').first().boundingBox();
      expect(Math.min(width, 2 * height)).toBeGreaterThan(300);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
    });

    test("gives Node's numbers for another order and another depth", async () => {
      await open(path);
      await page.locator('.picture.live canvas').first().waitFor();
      const spectrum = await edit(
        'order: 9',
        (source) => `${source.replace('order: 9', 'order: 4')};\nconsole.log(JSON.stringify([...early.psd().power]))`,
      );
      const prior = { lambda: 0.001, alpha: 0.001, beta: 0.001 };
      const early = b.bayesianAr((await b.sunspots()).slice({ to: 1750 }), { order: 4, prior });
      const logs = (values) => Array.from(values, Math.log);
      expect(logs(JSON.parse(await run(spectrum)))).toAgreeWith(logs(early.psd().power), 1e-9);

      await edit('hiddenLayers: 2', (source) => source.replace('hiddenLayers: 2', 'hiddenLayers: 3'));
      const kernels = await edit(
        'net.ntk.gram',
        (source) =>
          `${source.replace('plot(', 'console.log(JSON.stringify([[...limit.data], [...empirical.data]]));\nplot(')}`,
      );
      const { train } = await b.mnist({ trainSize: 50, testSize: 50 });
      const net = b.mlp({ hiddenLayers: 3, activation: 'erf', weightStd: 1, biasStd: 0.05, outputs: 10 });
      const finite = b.initialize(net, { inputShape: [784], width: 512, seed: 0 });
      const [limit, empirical] = JSON.parse(await run(kernels));
      expect(limit).toAgreeWith(net.ntk.gram(train.x), 1e-8);
      expect(empirical).toAgreeWith(b.empiricalNtk(finite, train.x), 1e-8);
      expect(await kernels.locator('.outputs:visible .picture.live canvas').count()).toBeGreaterThan(0);
      expect(await cell('trainNetwork(finite').getAttribute('class')).toContain('stale');
      await page.screenshot({ path: join(ROOT, 'test-results/published-tour.png') });
    });
  });

  describe('of a note', () => {
    const MARKUP = '</script><img src=x onerror="window.broken=1"><!--<b>';
    const LIKE_THE_KERNEL = [
      'let count = 1;\nconst scale: number = 2;\nconst bump = () => ++count;\nenum Kind { A, B }\nclass Box<T> { constructor(public value: T) {} }\nnew Box(Kind.B)',
      'const scaled = (x: number) => x * scale;\nbump();\n({ count, scale, list: new Float64Array(2), map: new Map([[1, { a: [null] }]]) })',
      "const scale = 10;\nconst name = 'mine', performance = 3;\nconsole.log('%d and', scaled(2), name, performance);\nconsole.error('careful')",
      "import { random as source, type Series } from 'bochner';\nimport * as spectral from 'bochner/spectral';\nconst wait = await Promise.resolve(source(1).normals(1).length);\n[wait, typeof spectral.welch, typeof (await import('bochner/kernels')).mlp];",
      'let { unit } = { unit: 1 }, [other = 2] = [], unset\nexport const read = () => ({ count, unit, other, unset });\nnull',
      'unit++;\nlet other = 7;\nunset = 0;\nread()',
      'count += 5;\n[count] = [count * 2];\nconsole.table([{ count, kind: Kind[0] }]);\n{ const count = 0; console.log(count); }\n`${count}` // last',
    ];
    let path;

    beforeAll(async () => {
      writeFileSync(join(out, 'open.csv'), `t,"${MARKUP.replaceAll('"', '""')}"\n0,1\n1,3\n2,2\n3,5\n`);
      const cells = [
        prose(
          `${MARKUP.replace('<!--', '')} <style>body { display: none }</style> [link](javascript:window.broken=1) $\\text{${MARKUP}}$\n\n## Heading \`${MARKUP}\``,
        ),
        ...LIKE_THE_KERNEL.map((source) => code(source)),
        code("throw new RangeError('meant')", ['raises-exception']),
        code(
          "import * as b from 'bochner';\nconst list = [1];\nconst mine = await b.readSeries('open.csv');\nconsole.log(mine.name);\nmine",
        ),
        code(`b.plot(mine, { title: ${JSON.stringify(MARKUP)} })`, [], { metadata: { caption: MARKUP } }),
        code("import { readFileSync } from 'node:fs';\nreadFileSync('open.csv', 'utf8').slice(-4, -1)"),
        code('const offset = 40;\nlist.push(2);', ['remove-cell']),
        code('offset + 2'),
        code('list.length'),
        code("import { arch } from 'node:os';\nconst letters = Math.sign(arch().length);\nletters"),
        code('letters + 1'),
        code('(await b.mnist({ trainSize: 2, testSize: 1 })).train.labels'),
        code('b.explore(await b.sunspots())'),
      ];
      const notebook = writeNotebook(join(out, 'note.ipynb'), cells, { title: MARKUP, authors: [{ name: MARKUP }] });
      [path] = await publish([notebook], { out, embed: [join(out, 'open.csv')] });
    });

    test('runs cells as the kernel did, and says why some cannot run', async () => {
      await open(path);
      const sections = await page.locator('.cell').all();
      const saved = await Promise.all(sections.map(output));
      await press(page, 'Run all');
      await idle();
      expect(await Promise.all(sections.map(output))).toEqual(saved);
      expect(saved[2]).toBe('20 and mine 3\ncareful');
      expect(await page.locator('.outputs[hidden]').count()).toBe(sections.length - 4);
      expect((await page.locator('.notice').allInnerTexts()).map((text) => /: (.*) Its saved/.exec(text)[1])).toEqual([
        'offset comes from a cell that the author removed.',
        'list comes from a cell that the author removed.',
        "the module 'node:os' needs Node.",
        "letters comes from an earlier cell, where the module 'node:os' needs Node.",
      ]);

      const digits = await edit('trainSize: 2', (source) => source.replace('trainSize: 2', 'trainSize: 9'));
      expect(await run(digits)).toBe('[ 5, 0 ]');
      expect(await digits.locator('.notice').innerText()).toMatch(/the data of mnist.*9.* is not in the page/);
    });

    test('keeps markup as text', async () => {
      await open(path);
      await run(cell('b.plot(mine'));
      expect(await page.title()).toBe(MARKUP);
      for (const part of ['h1', '.authors', 'figcaption', 'h2 code'])
        expect((await page.locator(part).innerText()).replace(/[“”]/g, '"')).toContain(MARKUP);
      expect(await run(cell('mine.name'))).toBe(MARKUP);
      expect(await page.locator('[onerror], img[src="x"], a[href^="javascript"], article style').count()).toBe(0);
      expect(await page.evaluate(() => window.broken)).toBeUndefined();
    });

    test('stops a loop, shows an error, and resets', async () => {
      await open(path);
      const saved = await output(cell('const scaled'));
      const section = await edit('const scaled', () => "for (;;) console.log('again')");
      await page.keyboard.press('Shift+Enter');
      await section.getByText('The rest of this output is left out').waitFor();
      await press(page, 'Stop');
      await idle();
      await page.locator('.cm-content').fill('count.nothing()');
      await run(cell('const scale = 10'));
      expect(await output(section)).toMatch(/^TypeError: count.nothing is not a function/);
      await press(page, 'Reset');
      expect(await output(section)).toBe(saved);
      expect(await run(section)).toBe(saved);
    });

    test('keeps an explorer live', async () => {
      await open(path);
      const explorer = cell('b.explore').locator('.picture');
      await explorer.scrollIntoViewIfNeeded();
      const slider = explorer.getByRole('slider').first();
      await explorer.locator('[data-state=ready]').waitFor();
      const picture = () =>
        explorer
          .locator('canvas')
          .first()
          .evaluate((canvas) => canvas.toDataURL());
      const before = await picture();
      await slider.press('Home');
      await slider.press('ArrowRight');
      await expect.poll(async () => (await picture()) !== before, PATIENCE).toBe(true);
    });
  });
});
