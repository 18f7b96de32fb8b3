import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { toBundle } from '@bochner/views';
import { bayesianAr, mlp, ndarray, periodogram, plot, random, save, series, sunspots } from 'bochner';
import { expect, test } from 'vitest';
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
  expect(JSON.parse(await saved(figure, 'a.vl.json')).title.text).toBe('Sunspots');
  await expect(save(figure, join(folder, 'a.bmp'))).rejects.toThrow('must end in one of');
  await expect(save(figure, join(folder, 'no/a.svg'))).rejects.toThrow('its folder does not exist');
});

test('markup in a title or label stays text', async () => {
  const markup = `</title><script>alert("'\\")</script>`;
  const page = String(await saved(plot(posterior, { title: markup, labels: [markup] }), 'b.html'));
  expect(page).not.toContain('<script');
  expect(page).toContain('&lt;script&gt;');
});

test('an output has the widget data and three fallbacks', async () => {
  const { data } = await toBundle(mlp().kernels([1, 2, 3]));
  expect(Object.keys(data)).toEqual([
    'application/vnd.bochner.figure.v1+json',
    'application/vnd.vegalite.v5+json',
    'image/png',
    'text/plain',
  ]);
  expect(await toBundle({ kind: 'spectrum' })).toBeUndefined();
  expect(await toBundle([])).toBeUndefined();
});

test('large results make outputs under 1 MB that keep a narrow peak and say that they are reduced', async () => {
  const spectrum = periodogram(
    random()
      .normals(2 ** 21)
      .map((noise, t) => noise + Math.sin(t)),
  );
  const matrix = mlp().ntk.gram(ndarray(random().normals(6000), [2000, 3]));
  for (const result of [spectrum, matrix]) {
    const bundle = await toBundle(result);
    expect(JSON.stringify(bundle).length).toBeLessThan(1e6);
    expect(bundle.data['text/plain']).toContain('is reduced from');
  }
  expect(Math.max(...plot(spectrum).view.curves[0].power)).toAgreeWith(
    spectrum.power.reduce((a, b) => Math.max(a, b)),
    1e-4,
  );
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
  ]) {
    expect((await toBundle(result)).metadata['image/png'].width).toBeGreaterThan(100);
  }
});
