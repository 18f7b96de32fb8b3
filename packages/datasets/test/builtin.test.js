import { bayesianAr, co2, elNino, mnist, sunspots } from 'bochner';
import { expect, test } from 'vitest';

test('the sunspots are 309 years from 1700', async () => {
  const years = await sunspots();
  expect(years).toMatchObject({ start: 1700, fs: 1, timeUnit: 'year' });
  expect(years.values.length).toBe(309);
  expect([...years.slice({ from: 1957, to: 1957 }).values]).toEqual([190.2]);
});

test('MNIST has its well-known first labels and standardised pixels', async () => {
  const { train, test: held } = await mnist({ trainSize: 2000, testSize: 5 });
  expect(train.labels.slice(0, 5)).toEqual([5, 0, 4, 1, 9]);
  expect(held.labels).toEqual([7, 2, 1, 0, 4]);
  expect(held.y.toArray()[0]).toEqual([0, 0, 0, 0, 0, 0, 0, 1, 0, 0]);
  expect(train.x.shape).toEqual([2000, 784]);
  expect(train.x.data.reduce((total, value) => total + value * value, 0) / train.x.data.length).toBeCloseTo(1, 1);
  await expect(mnist({ trainSize: 60001 })).rejects.toThrow('from 0 to 60000');
});

test('smaller digits are the means of squares of pixels', async () => {
  const [whole, small] = await Promise.all([28, 14].map((side) => mnist({ trainSize: 2, testSize: 0, side })));
  expect(small.train.x.shape).toEqual([2, 14, 14, 1]);
  const square = [6, 7].flatMap((row) => [16, 17].map((column) => whole.train.x.get(1, row, column, 0)));
  expect(new Set(square).size).toBeGreaterThan(1);
  expect(small.train.x.get(1, 3, 8, 0)).toBeCloseTo(square.reduce((a, b) => a + b) / 4, 12);
});

test('El Niño is 61 years of months, with a yearly cycle and its warmest December in 1997', async () => {
  const sea = await elNino();
  expect(sea).toMatchObject({ start: 1950, fs: 12, timeUnit: 'year', unit: '°C' });
  expect([sea.values.length, sea.values[0], sea.values[12]]).toEqual([732, 23.11, 24.19]);
  const decembers = sea.values.filter((_, month) => month % 12 === 11);
  expect(1950 + decembers.indexOf(Math.max(...decembers))).toBe(1997);
  expect(bayesianAr(sea).peak().period.median).toBeCloseTo(1, 2);
});

test('each data set says where it comes from, and on what terms', async () => {
  const { train } = await mnist({ trainSize: 1, testSize: 0 });
  const text = expect.stringMatching(/\w{4}/);
  for (const { credit } of [await sunspots(), await co2(), await elNino(), train])
    expect(credit).toEqual({ source: text, license: text, citation: text });
});
