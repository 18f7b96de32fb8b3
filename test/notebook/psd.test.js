import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load, random } from 'bochner';
import { expect, test } from 'vitest';
import { fileWriter } from '../support/files.js';
import { bochner } from '../support/processes.js';

const write = fileWriter();
const noise = random(1).normals(20_000);
const peakOf = async (...args) => JSON.parse((await bochner(['psd', ...args, '--json'])).stdout);

test('uneven times go to Lomb-Scargle, whose interval has the width that theory gives', async () => {
  const source = random(2);
  const times = Array.from({ length: 200 }, () => 100 * source.uniform());
  const path = write(
    'star.csv',
    `day,mag\n${times.map((time, row) => `${time},${Math.sin(2 * Math.PI * 0.7 * time) + 0.2 * noise[row]}`).join('\n')}`,
  );
  const [out, plot] = [write('spectrum.csv'), write('spectrum.svg')];
  const { method, frequency, falseAlarm } = await peakOf(path, '--out', out, '--plot', plot);
  // The Cramér-Rao bound for a tone of amplitude 1.
  const deviation = (0.2 * Math.sqrt(24 / 200)) / (2 * Math.PI * 100);
  expect(method).toBe('Lomb-Scargle');
  expect(Math.abs(frequency.median - 0.7)).toBeLessThan(3 * deviation);
  expect((frequency.upper - frequency.lower) / (2 * 1.96 * deviation)).toBeCloseTo(1, 0.4);
  expect(falseAlarm).toBeLessThan(1e-50);
  expect(readFileSync(out, 'utf8')).toMatch(/^frequency,power\n/);
  expect(readFileSync(plot, 'utf8')).toContain('cycles per day');
  const { stdout } = await bochner(['psd', path, '--period', '2,50']);
  expect(Number(/false-alarm probability of (\S+)/.exec(stdout)[1])).toBeGreaterThan(0.01);
});

test('a tone far below the rate is found, and the fit can be loaded', async () => {
  const path = write(
    'fast.txt',
    Array.from(noise, (value, row) => Math.sin((2 * Math.PI * 10 * row) / 1000) + value).join('\n'),
  );
  const out = write('fit.json');
  const { frequency } = await peakOf(path, '--fs', '1000', '--time-unit', 's', '--frequency', '5,20', '--out', out);
  expect(frequency.median).toBeCloseTo(10, 1);
  expect((await load(out)).peak({ frequency: [5, 20] }).frequency).toEqual(frequency);
});

test.skipIf(!process.env.BOCHNER_DATA)('the alpha rhythm of a public recording is at 10.5 Hz', async () => {
  const path = join(process.env.BOCHNER_DATA, 'eeg-raw/Subject00_1.edf');
  const { frequency } = await peakOf(path, '--column', 'EEG O1', '--frequency', '8,13');
  expect(Math.abs(frequency.median - 10.5)).toBeLessThan(0.15);
});

test('the samples are those that the fit used, and only gaps within the series call for Lomb-Scargle', async () => {
  const tone = Array.from({ length: 200 }, (_, row) => Math.sin(row) + 0.1 * noise[row]);
  const pathOf = (name, values) => write(name, values.join('\n'));
  const [padded, late, sparse] = await Promise.all([
    peakOf(pathOf('padded.txt', [...tone, ...Array(50).fill(0)])),
    peakOf(pathOf('late.txt', [...tone, ...Array(1000).fill(NaN)])),
    peakOf(
      pathOf(
        'sparse.txt',
        tone.map((value, row) => (noise[1000 + row] > 1.1 ? value : NaN)),
      ),
    ),
  ]);
  expect(padded.samples).toEqual({ used: 200, missing: 50 });
  expect([late.method, sparse.method]).toEqual([padded.method, 'Lomb-Scargle']);
});
