// Stored outputs may come from a stranger. Each is drawn, or refused in words that a reader can follow.
import { readdirSync, readFileSync } from 'node:fs';
import { deflateRawSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { damaged, rounds } from '../../../test/support/damage.js';
import { readExplorer } from '../dist/explorers/check.js';
import { codeOf } from '../dist/explorers/code.js';
import { toPng } from '../dist/output/images.js';
import { sceneOf } from '../dist/scenes/index.js';
import { toVegaLite } from '../dist/specs/index.js';

function fixtures(kind) {
  const folder = new URL(`../../../test/fixtures/${kind}/`, import.meta.url);
  return Object.fromEntries(readdirSync(folder).map((name) => [name, JSON.parse(readFileSync(new URL(name, folder)))]));
}

const FIGURES = fixtures('figures');

test.each(Object.entries(FIGURES))('the damaged figure %s is drawn or refused', async (_, { figure }) => {
  for (const seed of rounds(40)) {
    const stored = damaged(figure, seed);
    try {
      const choices = Object.fromEntries(
        sceneOf(stored).controls.map(({ name, choices }) => [name, choices.at(seed % 2 ? 0 : -1)]),
      );
      toVegaLite(stored, { choices });
      if (seed % 20 === 0) await toPng(stored);
    } catch ({ message }) {
      expect(message, `seed ${seed}`).toMatch(/^This figure/);
    }
  }
});

test.each(Object.entries(fixtures('explorers')))('the damaged explorer %s gives its code or is refused', (_, data) => {
  for (const seed of rounds(200)) {
    let explorer;
    try {
      explorer = readExplorer({ ...data, subject: damaged(data.subject, seed) });
    } catch ({ message }) {
      expect(message, `seed ${seed}`).toMatch(/^explore: /);
      continue;
    }
    const body = codeOf(explorer.subject).replace(/^import .*/, '');
    expect(() => new Function(body), `seed ${seed}`).not.toThrow();
  }
});

const chart = FIGURES['v1-chart.json'].figure;
const withPanels = (change) => ({ ...chart, view: { type: 'chart', panels: change(chart.view.panels[0]) } });
const zeros = (count) => ({ exponent: 0, bytes: count, data: deflateRawSync(','.repeat(count)).toString('base64') });
const line = (x) => withPanels((panel) => [{ ...panel, layers: [{ mark: 'points', label: '', x, y: x }] }]);
const nested = (depth) => (depth ? { ...chart, view: { type: 'group', figures: [nested(depth - 1)] } } : chart);

test.each([
  ['panels', () => withPanels((panel) => Array(33).fill(panel))],
  ['bytes of numbers', () => line(zeros(1e7))],
  ['points', () => line(zeros(3e5))],
  ['names along its axes', () => withPanels((panel) => [{ ...panel, xNames: Array(5000).fill('a') }])],
  ['levels', () => nested(20)],
])('a figure with too many %s is refused', (what, make) => {
  expect(() => sceneOf(make())).toThrow(new RegExp(`too large to draw: it has .*${what}, and the limit`));
});

test('a picture that would not fit in memory is refused', async () => {
  const tall = { ...withPanels((panel) => Array(32).fill(panel)), style: { width: 4000, height: 1e9 } };
  await expect(toPng(tall)).rejects.toThrow('pixels, and the limit is');
});
