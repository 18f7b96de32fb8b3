import { gpClassification, readTable, squaredExponential } from 'bochner';
import { expect, test } from 'vitest';
import { fileWriter, fixture } from '../../../test/support/files.js';

const write = fileWriter();
const read = (text, options) => readTable(write('table.csv', text), options);
const PEOPLE = 'patient,age,hand,diagnosis\na,61,left,ill\na,62,right,ill\nb,70,right,well\nc,55,left,well\n';

test.each([
  ['CSV', () => write('people.csv', PEOPLE)],
  [
    'an export',
    () => write('people.txt', `Clinic 4\nExported;today\n\n${PEOPLE.replaceAll(',', ' ; ').replace('age', 'age (y)')}`),
  ],
  ['Parquet', () => fixture('people.parquet')],
  ['JSON', () => fixture('people.json')],
  ['.npz', () => fixture('people.npz')],
  ['a sheet', () => fixture('two-sheets.xlsx'), { sheet: 'people' }],
])('a data set with labels, categories and groups from %s', async (_, path, options) => {
  const data = await readTable(path(), { target: 'Diagnosis', group: 'patient', ...options });
  expect(data).toMatchObject({
    features: ['age', 'hand=left', 'hand=right'],
    labels: ['ill', 'ill', 'well', 'well'],
    classes: ['ill', 'well'],
    groups: ['a', 'a', 'b', 'c'],
    warnings: [],
  });
  expect([...data.x.data]).toEqual([61, 1, 0, 62, 0, 1, 70, 0, 1, 55, 1, 0]);
  expect([...data.y.data]).toEqual([1, 0, 1, 0, 0, 1, 0, 1]);
  expect(gpClassification(squaredExponential(), data, { noiseVariance: 1e-6 }).predict(data.x).labels).toEqual(
    data.labels,
  );
});

test('a target of numbers holds classes only if they look like codes, or if the task says so', async () => {
  const text = 'a,code,size\n0.1,0,10\n0.2,2,30\n0.3,0,25\n0.4,2,10\n';
  expect(await read(text, { target: 'code' })).toMatchObject({ labels: [0, 2, 0, 2], classes: [0, 2] });
  expect(await read(text, { target: 3 })).toMatchObject({
    labels: undefined,
    y: { data: Float64Array.of(10, 30, 25, 10) },
  });
  expect((await read(text, { target: 'code', task: 'regression' })).y.shape).toEqual([4, 1]);
  expect((await read(text, { target: 'size', task: 'classification' })).classes).toEqual([10, 25, 30]);
  expect((await read(text, { target: ['code', 'size'] })).y.shape).toEqual([4, 2]);
  expect((await read(text, { categorical: ['code'], ignore: ['size'] })).features).toEqual(['a', 'code=0', 'code=2']);
  expect((await read(text, { targetFile: write('y.txt', 'kind\nu\nv\nu\nv\n') })).labels).toEqual(['u', 'v', 'u', 'v']);
});

test.each([
  ['1,2.5,0\n3,4.5,1\n', {}, 2, 'column 1'],
  ['0,1,2\n1.5,2.5,0\n3.5,4.5,1\n', {}, 2, '0'],
  ['400,410,kind\n1.5,2.5,0\n3.5,4.5,1\n', {}, 2, '400'],
  ['400,410,420\n1.5,2.5,0\n3.5,4.5,1\n', { header: true }, 2, '400'],
  ['cap,smell\nflat,none\nround,sour\n', {}, 2, 'cap=flat'],
  ['flat,none\nround,sour\n', { header: false }, 2, 'column 1=flat'],
  ['colour,v\n#f00,1\nred,2\n# a comment, too\n#f00,3\nred,4\n', {}, 4, 'colour=#f00'],
  ['tags,v\na|b,1\nc|d,2\n', {}, 2, 'tags=a|b'],
])('the header of %j', async (text, options, rows, first) => {
  const { x, features } = await read(text, options);
  expect([x.shape[0], features[0]]).toEqual([rows, first]);
});

test('counters, identifiers, dates and remarks are left out, with a warning each', async () => {
  const lines = Array.from(
    { length: 6 },
    (_, row) => `${row},${10 + row},name ${row},2024-01-0${row + 1},${row ? '' : 'odd'},${row % 2}.5`,
  );
  const { features, warnings } = await read(`,id,who,day,remark,v\n${lines.join('\n')}`);
  expect([features, warnings.length]).toEqual([['v'], 5]);
});

test('totals and notes under a table are left out, but a category that is called total stays', async () => {
  const { x, warnings } = await read(`${PEOPLE}Total,248,,\n\nSource: the clinic\n`, { target: 4, group: 1 });
  expect([x.shape[0], warnings]).toEqual([
    4,
    ["The last 2 rows, from 'Total 248' on, were left out as totals or notes."],
  ]);
  expect((await read('who,v\nmen,1\ntotal,3\nmen,2\ntotal,5\n')).x.shape[0]).toBe(4);
});

test('rows with missing values are refused, or dropped on request', async () => {
  const text = PEOPLE.replace('62', 'NA').replace('70', '-9');
  await expect(read(text, { target: 4 })).rejects.toThrow("line 3: 'NA' in the column 'age' is a missing value");
  expect(await read(text, { target: 4, group: 1, dropIncomplete: true, missing: [-9] })).toMatchObject({
    groups: ['a', 'c'],
    warnings: ['2 of 4 rows had a missing value and were left out.'],
  });
});

test('labels that differ only in letter case need a decision', async () => {
  const text = 'v,gene\n1,Aa\n2,Aa\n3,aa\n4,b\n';
  await expect(read(text, { target: 2 })).rejects.toThrow("line 4: 'aa' in the column 'gene' is also spelt 'Aa'");
  expect((await read(text, { target: 2, matchCase: true })).classes).toEqual(['Aa', 'aa', 'b']);
  expect((await read(text, { target: 2, matchCase: false })).labels).toEqual(['Aa', 'Aa', 'Aa', 'b']);
});

test.each([
  [PEOPLE, { target: 'outcome' }, "no column 'outcome'. The columns are 'patient', 'age'"],
  [PEOPLE, { target: 4, features: ['age', 'diagnosis'] }, "'diagnosis' is the target"],
  [PEOPLE, { shape: [3] }, 'do not fill the shape [3]'],
  ['who,age\nA,1\n\nB,unknown\nC,2\nD,3\nE,4\nF,5\n', {}, "line 4: 'unknown'"],
  [`${PEOPLE}Smith,,left,ill\n`, {}, "line 6: '' in the column 'age' is a missing value"],
  ['mass,y\n12 kg,0\n15 kg,1\n', {}, "line 2: '12 kg' in the column 'mass' is a number with a sign or unit"],
  [Buffer.from('v,y\n1,sain\n2,âgé\n', 'latin1'), { target: 2 }, 'line 3'],
])('table %# is refused with its cause', async (text, options, cause) => {
  await expect(read(text, options)).rejects.toThrow(cause);
});
