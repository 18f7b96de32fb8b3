import { applyScaling, dataset, fitScaling, split, splits } from 'bochner';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const ramp = (length) => Array.from({ length }, (_, index) => index);
const countOf = (list, wanted) => list.filter((item) => item === wanted).length;
const rowsOf = ({ rows }) => [[...rows.train], [...rows.test]];

const plain = dataset({ x: ramp(100), y: ramp(100).map((row) => 2 * row) });
const uneven = dataset({ x: ramp(100), labels: ramp(100).map((row) => (row < 10 ? 'rare' : 'common')) });
const patients = dataset({
  x: ramp(100),
  labels: ramp(100).map((row) => (row < 50 ? 'ill' : 'well')),
  groups: ramp(100).map((row) => `patient ${Math.floor(row / 10)}`),
});

describe('a data set', () => {
  test('gets sorted classes and one-hot targets', () => {
    const { classes, y, x } = dataset({ x: [1, 2, 3], labels: [10, 9, 10] });
    expect(classes).toEqual([9, 10]);
    expect([...y.data]).toEqual([0, 1, 1, 0, 0, 1]);
    expect(x).toMatchObject({ shape: [3, 1], labels: [10, 9, 10] });
  });

  test.each([
    [{ x: [1, 2], labels: ['a'] }, 'each of the 2 examples, got 1'],
    [{ x: [1, 2], y: [1, 2], groups: ['a', null] }, 'groups[1] must be a number or a string'],
    [{ x: [1, NaN], y: [1, 2] }, 'x[1] must be a finite number'],
    [{ x: [1, 2], y: [1, 2], group: [1, 2] }, "unknown option 'group'"],
    [{ ...patients, labels: patients.labels.toReversed() }, 'that row of y marks another class'],
    [Promise.resolve(), 'is an await missing?'],
  ])('with parts that disagree is refused (%#)', (parts, cause) => expect(() => split(parts)).toThrow(cause));
});

describe('split', () => {
  test('takes a share or a count, keeps rows with their targets, and follows the seed', () => {
    const { train, test: held } = split(plain);
    expect([train.x.shape[0], held.x.shape[0]]).toEqual([80, 20]);
    expect(held.y.data).toEqual(held.x.data.map((row) => 2 * row));
    expect(rowsOf(split(plain, { test: 7, train: 0.3 })).map(({ length }) => length)).toEqual([30, 7]);
    expect(split(plain, { train: 0.75 }).rows.test.length).toBe(25);
    expect(split(plain, { train: 0.875, test: 0.125 }).rows.train.length).toBe(87);
    expect(split(plain).rows).toEqual(split(plain, { seed: 0 }).rows);
    expect(split(plain).rows).not.toEqual(split(plain, { seed: 1 }).rows);
  });

  test('keeps the shares of the classes unless told not to', () => {
    const rare = (options) =>
      new Set(ramp(30).map((seed) => countOf(split(uneven, { ...options, seed }).test.labels, 'rare')));
    expect(rare({})).toEqual(new Set([2]));
    expect(rare({ method: 'random' }).size).toBeGreaterThan(2);
    expect(countOf(split(uneven, { train: 30, test: 20 }).train.labels, 'rare')).toBe(3);
  });

  test('holds out whole groups of each class, and warns when told not to', () => {
    for (const seed of ramp(20)) {
      const { test: held, warnings } = split(patients, { seed });
      expect([new Set(held.groups).size, countOf(held.labels, 'ill'), warnings.length]).toEqual([2, 10, 0]);
    }
    expect(split(patients, { ignoreGroups: true }).warnings).toEqual([expect.stringContaining('on both sides')]);
  });

  test('in time tests on the end, after a gap', () => {
    expect(rowsOf(split(plain, { method: 'time', test: 2, gap: 3, train: 4 }))).toEqual([
      [91, 92, 93, 94],
      [98, 99],
    ]);
    expect(split(patients, { method: 'time', test: 17 }).rows.test[0]).toBe(80);
  });

  test('says when a tested class was never trained on', () => {
    expect(split(patients, { method: 'time', test: 0.5 }).warnings).toEqual([
      expect.stringContaining("'well' is tested"),
    ]);
  });

  test.each([
    [plain, { test: 100 }, 'too few to test on 100'],
    [plain, { test: 20.5 }, 'a share between 0 and 1, or a whole number'],
    [plain, { test: 0.5, train: 0.6 }, 'too few'],
    [plain, { method: 'stratified' }, 'needs labels'],
    [plain, { gap: 2 }, "gap needs method: 'time'"],
    [{ ...plain, groups: Array(100).fill(1) }, {}, 'of one group'],
    [{ ...plain, groups: ramp(100).map((row) => row % 2) }, { method: 'time' }, 'the groups take turns'],
  ])('refuses what cannot be done (%#)', (data, options, cause) => expect(() => split(data, options)).toThrow(cause));
});

describe('splits', () => {
  const anyData = fc
    .array(fc.record({ label: fc.nat(3), group: fc.nat(11) }), { minLength: 30, maxLength: 120 })
    .map((rows) => ({
      x: ramp(rows.length),
      labels: rows.map((row) => row.label),
      groups: rows.map((row) => row.group),
    }))
    .filter(({ groups }) => new Set(groups).size >= 5);
  const anyMethod = fc.constantFrom('random', 'stratified');

  test('never put a group on both sides, or leave a side empty', () => {
    const anyAmount = fc.constantFrom(
      { folds: 5 },
      { folds: 'each' },
      { test: 0.01 },
      { test: 0.95 },
      { test: 9, train: 9 },
    );
    fc.assert(
      fc.property(anyData, anyMethod, anyAmount, fc.nat(), (data, method, amount, seed) =>
        splits(data, { method, seed, ...amount }).every(
          ({ train, test: { groups } }) =>
            train.groups.length > 0 && groups.length > 0 && !groups.some((group) => train.groups.includes(group)),
        ),
      ),
    );
  });

  test('test each row once a round, and train on all the others', () => {
    fc.assert(
      fc.property(anyData, anyMethod, fc.boolean(), (data, method, ignoreGroups) => {
        const all = splits(data, { method, ignoreGroups, folds: 4, repeats: 2 });
        const tested = all.flatMap(({ rows }) => [...rows.test]).sort((a, b) => a - b);
        expect(tested).toEqual(data.x.flatMap((row) => [row, row]));
        for (const part of all) expect(new Set(rowsOf(part).flat()).size).toBe(data.x.length);
      }),
    );
  });

  test('are even in size and in classes, and differ between repeats', () => {
    const tallies = (data, label) =>
      splits(data).map(({ test: { labels } }) => [labels.length, countOf(labels, label)]);
    expect(tallies(uneven, 'rare')).toEqual(Array(5).fill([20, 2]));
    expect(tallies(patients, 'ill')).toEqual(Array(5).fill([20, 10]));
    const twice = splits(plain, { folds: 2, repeats: 2 });
    expect(twice[0].rows).not.toEqual(twice[2].rows);
  });

  test("in time are those of scikit-learn's TimeSeriesSplit(3, gap=2)", () => {
    expect(splits({ x: ramp(14), y: ramp(14) }, { method: 'time', folds: 3, gap: 2 }).map(rowsOf)).toEqual([
      [ramp(3), [5, 6, 7]],
      [ramp(6), [8, 9, 10]],
      [ramp(9), [11, 12, 13]],
    ]);
  });

  test.each([
    [{ folds: 11 }, '10 groups are too few for 11 folds'],
    [{ folds: 3, test: 0.2 }, 'not both'],
    [{ folds: 'each', repeats: 2 }, 'not random'],
    [{ method: 'time', folds: 9, gap: 10 }, 'leaves nothing to train on'],
  ])('refuse %j', (options, cause) => expect(() => splits(patients, options)).toThrow(cause));
});

describe('scaling', () => {
  const x = [
    [1e9 + 1, 0.1, 0],
    [1e9 + 3, 0.1, 4],
  ];

  test.each([
    ['standard', [3, 0.5, -1]],
    ['range', [2, 0.5, 0]],
    ['sphere', [3, 0.5, -1].map((value) => value * Math.sqrt(3 / 10.25))],
  ])('%s, by hand', (method, expected) => {
    expect(applyScaling([[1e9 + 5, 0.6, 0]], fitScaling(x, { method }))).toAgreeWith(expected, 1e-12);
  });

  test('is learnt from the training part alone, and leaves the data as they were', () => {
    const data = dataset({ x: [1, 3, 1, 3, 1000], y: ramp(5) });
    const { train, test: held, scaling } = split(data, { method: 'time', test: 1, scale: 'standard' });
    expect(train.x).toAgreeWith([-1, 1, -1, 1], 1e-12);
    expect(held.x).toAgreeWith([998], 1e-12);
    expect(applyScaling([2], scaling)).toAgreeWith([0], 1e-12);
    expect([...data.x.data]).toEqual([1, 3, 1, 3, 1000]);
  });

  test('refuses rows of another length', () => {
    expect(() => applyScaling([1, 2, 3], fitScaling(x))).toThrow('for 3 columns, got 1');
  });
});
