import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readSeries } from 'bochner';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../../test/support/processes.js';

const path = join(temporaryFolder(), 'tide.csv');

function read(text, options) {
  writeFileSync(path, text);
  return readSeries(path, options);
}

test.each(
  Object.entries({
    clean: 'date,level\n2024-01-30,1.5\n2024-01-31,1200.25\n2024-02-02,-3\n',
    'Windows, with a title':
      '\ufeffTide gauge 7\r\nExported,2024-03-01\r\n\r\nDate,LEVEL\r\n2024-01-30,1.5\r\n2024-01-31,1200.25\r\n2024-02-02,-3\r\n,\r\n',
    German: 'Datum;Level\n30.01.2024;1,5\n31.01.2024;1.200,25\n02.02.2024;-3\n',
    American: 'level,date\n1.5,1/30/2024\n"1,200.25",1/31/2024\nn/a,2/1/2024\n-3,2/2/2024\n',
    'newest first, with units': 'date\tlevel\n\t(m)\n2 Feb 2024\t-3\n31 Jan 2024\t1200.25\n30 Jan 2024\t1.5\n',
    'spaces and comments, no header': '# gauge\n20240130   1.5\n20240131   1200.25\n20240202  -3\n',
    'with a row counter': ',date,level\n0,2024-01-30,1.5\n1,2024-01-31,1200.25\n2,2024-02-02,-3\n',
  }),
)('a file that is %s', async (_, text) => {
  const { values, fs, timeUnit } = await read(text);
  expect([...values]).toEqual([1.5, 1200.25, NaN, -3]);
  expect({ fs, timeUnit }).toEqual({ fs: 1, timeUnit: 'day' });
});

test.each([
  ['month,v\n2020-01,1\n2020-02,2\n2020-03,4\n', { fs: 12, timeUnit: 'year', start: 2020 }],
  [
    'when,v\n2024-03-31T01:00+01:00,1\n2024-03-31T03:00+02:00,2\n2024-03-31T04:00+02:00,4\n',
    { fs: 1, timeUnit: 'hour' },
  ],
  ['time (s),v [mV]\n0,1\n0.333,2\n0.667,4\n', { fs: 3, timeUnit: 'second', unit: 'mV', name: 'v' }],
  ['1\n2\n4\n', { fs: 1, timeUnit: undefined }],
])('the rate and units of %j', async (text, expected) => {
  const series = await read(text);
  expect(series).toMatchObject(expected);
  expect([...series.values]).toEqual([1, 2, 4]);
});

test('the column and the codes for missing values can be named', async () => {
  expect([...(await read('t,a,b\n0,1,5\n1,2,-9.99\n2,0,7\n', { column: 'B', missing: [-9.99] })).values]).toEqual([
    5,
    NaN,
    7,
  ]);
  expect([...(await read('level\n1,5\n2,25\n0,5\n')).values]).toEqual([1.5, 2.25, 0.5]);
});

test.each([
  ['t,a,b\n0,1,5\n1,2,6\n2,0,3\n', "several columns could be the values: 'a', 'b'"],
  ['a,b\n1,5\n2,6\n3,3\n', "several columns could be the values: 'a', 'b'"],
  ['date,v\n01/02/2024,1\n01/03/2024,2\n01/04/2024,1\n', 'could be day-first or month-first'],
  ['t,v\n0,"1,234"\n1,"2,345"\n', 'decimal or a thousands comma'],
  ['t,v\n0,1\n1,2\n0,3\n1,4\n', "line 4: '0' in the column 't' repeats"],
  ['t,v\n0,about 1\n1,2\n2,3\n3,1\n', "line 2: 'about 1' in the column 'v' is not a finite number"],
  ['v\nabout 1\n2\n3\n1\n', "line 2: 'about 1'"],
  ['t,v\n0,1\n1,2\n2,3\n3,4\nTotal,10\n', "line 6: 'Total'"],
  ['t,v\n0,1\n1,2,5\n2,3\n3,3\n', 'line 3 has 3 fields'],
  ['t,v\n', 'no rows of numbers'],
  ['', 'holds no data'],
])('%j is refused with its cause', async (text, cause) => {
  await expect(read(text)).rejects.toThrow(cause);
  await expect(read(text)).rejects.toThrow(path);
});
