// Files that span many tiles, and numbers at the edge of what the quick reader takes.
import { gzipSync } from 'node:zlib';
import { readSeries, readTable } from 'bochner';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fileWriter } from '../../../test/support/files.js';

const write = fileWriter();
const rows = (count, line) => Array.from({ length: count }, (_, row) => line(row)).join('\n');
const firstDifference = (values, expected) => values.findIndex((value, row) => !Object.is(value, expected(row)));

test('every number is rounded as Number() rounds it', async () => {
  const digits = (most) => fc.stringMatching(new RegExp(`^[0-9]{1,${most}}$`));
  const spelt = fc.tuple(fc.constantFrom('', '-', '+'), digits(18), digits(32), fc.integer({ min: -90, max: 90 }));
  const doubles = fc.sample(fc.double({ min: -1e30, max: 1e30, noNaN: true }), { seed: 1, numRuns: 5000 });
  const cells = [
    ...fc
      .sample(spelt, { seed: 1, numRuns: 10_000 })
      .flatMap(([sign, whole, part, power]) => [`${sign}${whole}.${part}`, `${whole[0]}.${part}e${power}`]),
    ...doubles.flatMap((value) => [String(value), value.toExponential(18)]),
    ...Array.from({ length: 20_000 }, (_, index) => String(Math.sin(index))),
    // Halfway between two doubles, or just off it.
    ...[
      '9007199254740993',
      '4503599627370496.5',
      '4503599627370497.5',
      '1.00000000000000011102230246251565',
      '1e23',
      '-0',
      '.5',
      '5.',
    ],
  ];
  const { values } = await readSeries(write('numbers.csv', `v\n${cells.join('\n')}`));
  expect(values.length).toBe(cells.length);
  expect(cells[firstDifference(values, (row) => Number(cells[row]))]).toBeUndefined();
});

test.each(['long.csv', 'long.csv.gz'])('%s has timestamps, comments and gaps, and is read by threads', async (name) => {
  const count = 700_000;
  const start = Date.UTC(2024, 1, 28, 23);
  const hours = Array.from({ length: 50 }, (_, hour) => new Date(start + 3.6e6 * hour).toISOString().slice(0, 14));
  const two = (value) => String(Math.floor(value) % 60).padStart(2, '0');
  const line = (row) =>
    row % 50_000 === 7
      ? '# left out'
      : `${hours[Math.floor(row / 14_400)]}${two(row / 240)}:${two(row / 4)}${['', '.25', '.5', '.75'][row % 4]}Z,${row / 8}\r`;
  const text = `at,v\r\n${rows(count, line)}`;
  const { values, fs } = await readSeries(write(name, name.endsWith('.gz') ? gzipSync(text, { level: 1 }) : text));
  expect([fs, values.length]).toEqual([4, count]);
  expect(firstDifference(values, (row) => (row % 50_000 === 7 ? NaN : row / 8))).toBe(-1);
});

test('threads agree on the labels, also where a tile has too many to hand back', async () => {
  const label = (row) =>
    row > 90_000 && row < 92_000 ? `rare ${row}` : ['ill', 'well', 'âgé'][(row >> 7) % (row < 5e4 ? 2 : 3)];
  const path = write('labels.csv', `v,who\n${rows(150_000, (row) => `${row}.5,${label(row)}`)}`);
  const { groups } = await readTable(path, { group: 'who' });
  expect([groups.length, firstDifference(groups, label)]).toEqual([150_000, -1]);
});

test('quoted line ends may lie across the borders of tiles', async () => {
  const note = (row) => `"${'7,7,""7\n'.repeat(1 + (row % 40))}"`;
  const path = write('notes.csv', `t,note,v\n${rows(12_000, (row) => `${row},${note(row)},${row % 5}`)}`);
  const { values } = await readSeries(path);
  expect([values.length, firstDifference(values, (row) => row % 5)]).toEqual([12_000, -1]);
});

test('what the first rows leave open, later ones settle', async () => {
  const late = await readSeries(
    write('late.tsv', `t\tv\n${rows(5000, (row) => `${row}\t${row === 4321 ? '1,5' : 2}`)}`),
  );
  expect(late.values[4321]).toBe(1.5);
  const hour = (row) => `${1 + Math.floor(row / 48)}/1/2024 ${(row >> 1) % 24}:${row % 2 ? 30 : '00'},${row % 3}`;
  expect(await readSeries(write('order.csv', `at,v\n${rows(700, hour)}`))).toMatchObject({
    fs: 1 / 30,
    timeUnit: 'minute',
  });
  const sparse = await readSeries(write('sparse.csv', `t,v\n${rows(9000, (row) => `${row},${row < 3000 ? '' : 1}`)}`));
  expect([sparse.values[2999], sparse.values[3000]]).toEqual([NaN, 1]);
});

test('a fault deep in a file is reported with its line', async () => {
  const line = (row) => (row % 1000 === 1 ? '' : `${row},${row === 88_888 ? '1.2.3' : 1}`);
  await expect(readSeries(write('deep.csv', `t,v\n${rows(100_000, line)}`))).rejects.toThrow("line 88890: '1.2.3'");
});

test('lines may be longer than a tile', async () => {
  const line = (row) => Array.from({ length: 20_000 }, (_, column) => `${row}.${column + 1}0000000001`).join();
  const { x } = await readTable(write('wide.csv', rows(3, line)));
  expect([x.shape, x.get(2, 19_999)]).toEqual([[3, 20_000], 2.200000000000001]);
});

test('labels that look alike at both ends stay apart', async () => {
  const spellings = ['abc', 'axc', '"abc"', ' ayc', '"a""c"', 'abc'];
  const read = ['abc', 'axc', 'abc', 'ayc', 'a"c', 'abc'];
  const which = (row) => (row * row + (row >> 2)) % spellings.length;
  const path = write('alike.csv', `x,kind\n${rows(3000, (row) => `${row / 8},${spellings[which(row)]}`)}`);
  const { labels } = await readTable(path, { target: 'kind' });
  expect(new Set(labels).size).toBe(4);
  expect(firstDifference(labels, (row) => read[which(row)])).toBe(-1);
});

test.each([0, 4095, 4096, 9000])('a code for a missing value is noticed in row %i', async (place) => {
  const path = write('coded.csv', `level\n${rows(9001, (row) => (row === place ? -999 : row % 97 ? row / 8 : 'NaN'))}`);
  expect((await readSeries(path)).warnings.join()).toContain('holds -999');
});
