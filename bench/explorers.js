// Times each control of the explorers in Chromium, from the input event to the frame that shows it, on the tour's data.
/* global document, requestAnimationFrame, MutationObserver, widget */
import { explore, mlp, mnist, sunspots } from 'bochner';
import { build } from 'esbuild';
import { chromium } from 'playwright-core';
import { executablePath } from '../test/support/browser.js';

const from = (first, step) => Array.from({ length: 15 }, (_, index) => Number((first + index * step).toFixed(2)));
const { train } = await mnist({ trainSize: 50, testSize: 1 });
const CASES = [
  [explore(await sunspots()), { To: from(300, -5), Order: from(2, 2) }],
  [explore(await sunspots(), { order: 9, prior: { lambda: 1, alpha: 1, beta: 1 } }), { λ: from(-2, 0.3) }],
  [
    explore(mlp({ hiddenLayers: 2, activation: 'erf', biasStd: 0.05 }), train.x, train.y),
    {
      σ_w: from(0.6, 0.1),
      σ_b: from(0.1, 0.05),
      Activation: ['relu', 'gelu', 'abs', 'sin', 'sigmoid', 'leakyRelu', 'erf', 'tanh'],
      Depth: from(1, 1),
    },
  ],
];

async function timeChange(input, value) {
  const root = document.querySelector('[data-state]');
  const start = performance.now();
  input.value = value;
  for (const type of ['input', 'change']) input.dispatchEvent(new Event(type));
  await new Promise((resolve) =>
    new MutationObserver(() => root.dataset.state !== 'busy' && resolve()).observe(root, { attributes: true }),
  );
  await new Promise(requestAnimationFrame);
  if (root.dataset.state !== 'ready') throw new Error(root.textContent);
  return performance.now() - start;
}

const { outputFiles } = await build({
  stdin: { contents: "export * from '@bochner/views/explorer-widget'", resolveDir: import.meta.dirname },
  globalName: 'widget',
  bundle: true,
  write: false,
  logLevel: 'error',
});
const browser = await chromium.launch({ executablePath, args: ['--disable-gpu'] });
try {
  for (const [explorer, controls] of CASES) {
    const page = await browser.newPage({ viewport: { width: 1000, height: 900 } });
    await page.addScriptTag({ content: outputFiles[0].text });
    await page.evaluate((text) => widget.mountExplorer(document.body, JSON.parse(text)), JSON.stringify(explorer));
    for (const [label, values] of Object.entries(controls)) {
      const input = page.getByLabel(label, { exact: true }).first();
      await input.hover();
      await page.waitForTimeout(1000);
      const times = [];
      for (const value of values) times.push(await input.evaluate(timeChange, value));
      const [first, sorted] = [times[0], times.toSorted((a, b) => a - b)];
      const figures = { median: sorted[sorted.length >> 1], first, slowest: sorted.at(-1) };
      console.log(
        label.padEnd(12),
        ...Object.entries(figures).map(([name, time]) => `${name} ${time.toFixed(0).padStart(4)} ms  `),
      );
    }
    await page.close();
  }
} finally {
  await browser.close();
}
