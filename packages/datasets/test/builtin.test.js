import { mnist, sunspots } from 'bochner';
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
