// Real files, from the folder BOCHNER_DATA. The expected figures are those that their publishers give.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { bayesianAr, readRecording, readSeries, readTable, strongestTone } from 'bochner';
import { describe, expect, test } from 'vitest';

const folder = process.env.BOCHNER_DATA;
const mean = (values) => values.reduce((total, value) => total + value) / values.length;

describe.skipIf(!folder)('public files', () => {
  test.each([
    ['sunspots/sunspots.csv', 309, { period: [2, 50] }, 11, 0.7],
    ['sunspots/SN_m_tot_V2.0.csv', 3285, { period: [2, 50] }, 11, 0.7],
    ['series/co2_mm_mlo.txt', 787, { period: [0.2, 5] }, 1, 0.01],
    ['series/co2_weekly.csv', 2284, { period: [60, 2000] }, 365.25, 4],
    ['series/elnino.csv', 732, {}, 1, 0.01],
  ])('the period in %s', async (name, length, range, period, within) => {
    const series = await readSeries(join(folder, name));
    expect(series.values.length).toBe(length);
    expect(Math.abs(bayesianAr(series).peak(range).period.median - period)).toBeLessThan(within);
  });

  test('the light curve has a period of 2.58014 hours', async () => {
    const { period } = strongestTone(await readSeries(join(folder, 'series/LINEAR_11375941.csv')));
    expect(24 * period.median).toBeCloseTo(2.58014, 5);
  });

  test('sound and EEG', async () => {
    expect(await readSeries(join(folder, 'series/9_jackson_0.wav'))).toMatchObject({
      fs: 8000,
      values: { length: 4827 },
    });
    const { channels } = await readRecording(join(folder, 'eeg-raw/S001R01.edf'));
    expect(channels.map(({ fs, values }) => [fs, values.length])).toEqual(Array(64).fill([160, 9760]));
  });

  test('MNIST and CIFAR-10', async () => {
    const { x, classes } = await readTable(join(folder, 'mnist/train-images-idx3-ubyte.gz'));
    expect([x.shape, classes.length]).toEqual([[60_000, 28, 28, 1], 10]);
    expect(mean(x.data) / 255).toBeCloseTo(0.1307, 4);
    expect((await readTable(join(folder, 'mnist/t10k-images-idx3-ubyte.gz'))).labels.slice(0, 3)).toEqual([7, 2, 1]);
    for (const name of readdirSync(join(folder, 'cifar10')))
      expect((await readTable(join(folder, 'cifar10', name))).x.shape).toEqual([1000, 32, 32, 3]);
  });

  test.each([
    ['Higuchi_Fractal_Dimension', 17],
    ['Lempel_Ziv_Complexity', 17],
    ['Power_Spectral_Density', 17],
    ['Relative_Power', 65],
    ['Sample_Entropy', 17],
    ['rows', 'label'],
  ])('the table %s has 257 rows of each class', async (name, target) => {
    const { labels } = await readTable(join(folder, `eeg-alzheimer/${name}.csv`), { target });
    expect([labels.length, mean(labels)]).toEqual([514, 0.5]);
  });
});
