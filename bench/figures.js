// The size of a figure's output, the time to make it, and the time that Chromium takes to draw it: node bench/figures.js
import { toBundle } from '@bochner/views';
import * as b from 'bochner';
import { build } from 'esbuild';
import { chromium } from 'playwright-core';
import { ROOT } from '../scripts/command.js';
import { executablePath } from '../test/support/browser.js';

const digits = async (trainSize) => (await b.mnist({ trainSize, testSize: 0 })).train.x;
const CASES = {
  'The sunspot posterior': b.bayesianAr(await b.sunspots()),
  'A 50 × 50 matrix of digits': b.mlp().ntk.gram(await digits(50)),
  'A 2,000 × 2,000 matrix of digits': b.mlp().ntk.gram(await digits(2000)),
  'A spectrum of a million points': b.periodogram(b.random().normals(2 ** 21)),
};

const { outputFiles } = await build({
  stdin: { contents: "export * from '@bochner/views/widgets'", resolveDir: ROOT },
  bundle: true,
  minify: true,
  write: false,
  globalName: 'widgets',
  logLevel: 'error',
});
const browser = await chromium.launch({ executablePath, args: ['--disable-gpu'] });
await toBundle(b.series([1, 2]));
for (const [name, result] of Object.entries(CASES)) {
  const start = performance.now();
  const bundle = await toBundle(result);
  const made = performance.now() - start;
  // A new page each time, so that the drawing is a first one, with none of its code warm.
  const page = await browser.newPage({ viewport: { width: 900, height: 700 } });
  await page.addScriptTag({ content: outputFiles[0].text });
  const drawn = await page.evaluate(`(async (figure) => {
    const start = performance.now();
    await widgets.mountFigure(document.body, figure);
    await new Promise(requestAnimationFrame);
    return performance.now() - start;
  })(${JSON.stringify(b.plot(result))})`);
  await page.close();
  const kilobytes = JSON.stringify(bundle, null, 1).length / 1000;
  console.log(`${name}: ${Math.round(kilobytes)} KB, made in ${Math.round(made)} ms, drawn in ${Math.round(drawn)} ms`);
}
await browser.close();
