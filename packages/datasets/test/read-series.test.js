import { bayesianAr, lombScargle, readRecording, readSeries, welch } from 'bochner';
import { expect, test } from 'vitest';
import { fileWriter } from '../../../test/support/files.js';
import { evaluate } from '../../../test/support/processes.js';

const write = fileWriter();
const read = (text, options) => readSeries(write('tide.csv', text), options);
const lines = (count, line) => Array.from({ length: count }, (_, row) => `${line(row)}\n`).join('');

test.each(
  Object.entries({
    clean: 'date,level\n2024-01-30,1.5\n2024-01-31,1200.25\n2024-02-02,-3\n',
    'Windows, with a title':
      '\ufeffTide gauge 7\r\nExported,2024-03-01\r\n\r\nDate,LEVEL\r\n2024-01-30,1.5\r\n2024-01-31,1200.25\r\n2024-02-02,-3\r\n,\r\n',
    'from an old Mac': 'date,level\r2024-01-30,1.5\r2024-01-31,1200.25\r2024-02-02,-3',
    German: 'Datum;Level\n30.01.2024;1,5\n31.01.2024;1.200,25\n02.02.2024;-3\n',
    French: 'sep=;\nDate;Niveau\n30/01/2024;1,5\n31/01/2024;1\u202f200,25\n02/02/2024;−3\n',
    American: 'level,date\n1.5,1/30/2024\n"1,200.25",1/31/2024\nn/a,2/1/2024\n-3,2/2/2024\n',
    'in quotes': '"date","level"\n"Jan 30, 2024","1.5"\n"Jan 31, 2024", "1200.25"\n"Feb 2, 2024","-3"\n"",""\n',
    'newest first, with units': 'date\tlevel\n\t(m)\n2 Feb 2024\t-3\n31 Jan 2024\t1200.25\n30 Jan 2024\t1.5\n',
    shuffled: 'date|level\n2024/01/31|1200.25\n2024/02/02|-3\n2024/01/30|1.5\n',
    'spaces and comments, no header': '# gauge\n20240130   1.5\n20240131   1200.25\n# repaired\n20240202  -3 \n',
    'spaces and decimal commas': '2024-01-30 00:00 1,5\n2024-01-31 00:00 1200,25\n2024-02-02 00:00 -3,0\n',
    'spaces, decimal commas and text': '2024-01-30 1,5 a\n2024-01-31 1200,25 b\n2024-02-02 -3,0 a\n',
    'text, then decimal commas': 'site date level\nA 2024-01-30 1,5\nA 2024-01-31 1200,25\nB 2024-02-02 -3,0\n',
    'with totals and notes':
      'date,level\n2024-01-30,1.5\n2024-01-31,1200.25\n2024-02-02,-3\nTotal,1198.75\n\nSource: gauge 7, 2024\nChecked,2024-03-01\n',
    'from an accountant': 'date,level\n2024-01-30,1.50\n2024-01-31,"1,200.25"\n2024-02-02,(3.00)\n',
    'with trailing minus signs': 'date;level\n2024-01-30;1,50\n2024-01-31;1.200,25\n2024-02-02;3,00-\n',
    'with French months': 'date;v\nmardi 30 janvier 2024;1,5\n31 janv. 2024;1200,25\n2 février 2024;-3\n',
    'with Spanish months': 'fecha;v\n30 de enero de 2024;1,5\n31-ene-24;1200,25\n2 de febrero de 2024;-3\n',
    'with Russian months': 'date;v\n30 января 2024 г.;1,5\n31 янв 2024;1200,25\n2 февраля 2024;-3\n',
    'with ordinals': 'date;v\n30th January 2024;1.5\nJanuary 31st, 2024;1200.25\n2nd of February 2024;-3\n',
    'with names that hold spaces':
      'Reading date   Water level\n2024-01-30   1.5\n2024-01-31   1200.25\n2024-02-02   -3\n',
    'with a padded title and no header': 'Gauge 7;\n;\n2024-01-30;1.5\n2024-01-31;1200.25\n2024-02-02;-3\n',
    'with a row counter': ',date,level\n0,2024-01-30,1.5\n1,2024-01-31,1200.25\n2,2024-02-02,-3\n',
    'from R': '"date" "level"\n"1" 2024-01-30 1.5\n"2" 2024-01-31 1200.25\n"3" 2024-02-02 -3\n',
    'with a failed formula': 'date,level\n2024-01-30,1.5\n2024-01-31,1200.25\n2024-02-01,#DIV/0!\n2024-02-02,-3\n',
    'with remarks':
      'date,level,note\n2024-01-30,1.5,"a; b\n\n2024-02-01,7"\n2024-01-31,1200.25,"""x"""\n2024-02-02,-3\n',
    'with dates as floats': 'date,level\n20240130.0,1.5\n20240131.0,1.20025E+03\n20240202.0,-3.0\n',
    'with serial dates': 'Date,level\n45321,1.5\n45322,1200.25\n45324,-3\n',
    'with Unix times': 'timestamp,level\n1706572800000,1.5\n1706659200000,1200.25\n1706832000000,-3\n',
    'with dates in parts': 'day,month,year,level\n30,Jan,2024,1.5\n31,Jan,2024,1200.25\n2,Feb,2024,-3\n',
  }),
)('a file that is %s', async (_, text) => {
  const { values, fs, timeUnit } = await read(text);
  expect([...values]).toEqual([1.5, 1200.25, NaN, -3]);
  expect({ fs, timeUnit }).toEqual({ fs: 1, timeUnit: 'day' });
});

test.each([
  ['month,v\n2020-01,1\n2020-02,2\n2020-03,4\n', { fs: 12, timeUnit: 'year', start: 2020 }],
  ['date,v\n2020-07-01,1\n2020-08-01,2\n2020-09-01,4\n', { fs: 12, timeUnit: 'year', start: 2020.5 }],
  ['date,v\n2020-01-31,1\n2020-02-29,2\n2020-03-31,4\n', { fs: 12, timeUnit: 'year', start: 2020 }],
  ['d,v\n2020-01-01T00:00+01:00,1\n2020-02-01T00:00+01:00,2\n2020-03-01T00:00+01:00,4\n', { fs: 12, start: 2020 }],
  ['period,v\n201912,1\n202001,2\n202002,4\n', { fs: 12, timeUnit: 'year' }],
  ['q,v\n2020Q4,1\n2021Q1,2\n2021Q2,4\n', { fs: 4, timeUnit: 'year', start: 2020.75 }],
  ['date,v\n2020-01-01,1\n2021-01-01,2\n2022-01-01,4\n', { fs: 1, timeUnit: 'year', start: 2020 }],
  ['date,v\n2020-01-01,1\n2020-01-29,2\n2020-02-26,4\n', { fs: 1 / 28, timeUnit: 'day' }],
  ['year,quarter,v\n2020,4,1\n2021,1,2\n2021,2,4\n', { fs: 4, timeUnit: 'year', start: 2020.75 }],
  ['Monat;v\nMrz 24;1\nApr 24;2\nMai 24;4\n', { fs: 12, timeUnit: 'year', start: 2024 + 2 / 12 }],
  ['site v\na 1,0\nb 2,0\na 4,0\n', { name: 'v' }],
  ['Jahr;Wert\n2020;1\n2021;2\n2022;4\n', { fs: 1, timeUnit: 'year', start: 2020 }],
  ['1749;11;1749.873;1;-1\n1749;12;1749.958;2;-1\n1750;01;1750.042;4;-1\n', { fs: 12, start: 1749 + 10 / 12 }],
  ['w,v\n2024-03-31T01:00+01:00,1\n2024-03-31T03:00+02:00,2\n2024-03-31T04:00+02:00,4\n', { fs: 1, timeUnit: 'hour' }],
  ['date,time,v\n13/01/2024,23:00,1\n13/01/2024,23:30,2\n14/01/2024,00:00,4\n', { fs: 1 / 30, timeUnit: 'minute' }],
  ['date,time,v\n13/01/2024,23:00,1\n14/01/2024,00:00,2\n14/01/2024,01:00,4\n', { fs: 1, timeUnit: 'hour' }],
  ['at,v\n1/13/24 11:59:59 AM,1\n1/13/24 12:00:00 PM,2\n1/13/24 12:00:01 PM,4\n', { fs: 1, timeUnit: 'second' }],
  ['clock,v\n23:59:59.5,1\n00:00:00.0,2\n00:00:00.5,4\n', { fs: 2, timeUnit: 'second' }],
  ['time (s),v [mV]\n0,1\n0.333,2\n0.667,4\n', { fs: 3, timeUnit: 'second', unit: 'mV', name: 'v' }],
  ['time (ms) v (mV)\n0 1\n4 2\n8 4\n', { fs: 0.25, timeUnit: 'millisecond', unit: 'mV' }],
  ['index,t_s,v\n1,0,1\n2,0.5,2\n3,1,4\n', { fs: 2, timeUnit: 'second' }],
  ['# t volts\n0.0e+00 1.0e+00\n5.0e-01 2.0e+00\n1.0e+00 4.0e+00\n', { fs: 2, name: 'volts' }],
  ['% Sample rate = 250 Hz\nv\n1\n2\n4\n', { fs: 250, timeUnit: 'second' }],
  ['date,T\n2024-01-01,1\n2024-01-02,2\n2024-01-03,4\n', { name: 'T', timeUnit: 'day' }],
  ['Date,v\n11/15/39,1\n12/15/39,2\n1/15/40,4\n', { fs: 12, start: 1939 + 10 / 12 }],
  ['Date,v\nFeb-40,4\nJan-40,2\nDec-39,1\n', { fs: 12, start: 1939 + 11 / 12 }],
  ['year,month,day,v\n2020,1,15,1\n2020,2,15,2\n2020,3,15,4\n', { fs: 12, start: 2020 }],
  ['time,v\n0 days 23:59:59,1\n1 days 00:00:00,2\n1 days 00:00:01,4\n', { fs: 1, timeUnit: 'second' }],
  ['t\tv\n9998\t\t1\n9999\t\t2\n10000\t4\n', { fs: 1, start: 9998 }],
  ['| t | v |\n|---|---|\n| 0 | 1 |\n| 2 | 2 |\n| 4 | 4 |\n', { fs: 0.5, name: 'v' }],
  ['1\n2\n4\n', { fs: 1, timeUnit: undefined }],
])('the rate and units of %j', async (text, expected) => {
  const series = await read(text);
  expect(series).toMatchObject(expected);
  expect([...series.values]).toEqual([1, 2, 4]);
});

test("the machine's time zone does not matter", async () => {
  const path = write('zone.csv', 'at,v\n2024-03-10 01:00,1\n2024-03-10 02:00,2\n2024-03-10 03:00,4\n');
  const source = `import { readSeries } from '@bochner/datasets';
    console.log(JSON.stringify([...(await readSeries(${JSON.stringify(path)})).values]));`;
  expect(await evaluate(source, { env: { TZ: 'America/New_York' } })).toEqual([1, 2, 4]);
});

test('options name the column, the missing values, the order of dates and the unit', async () => {
  const valuesOf = async (...request) => [...(await read(...request)).values];
  expect(await valuesOf('t,a,b\n0,1,5\n1,2,-9.99\n2,0,7\n', { column: 'B', missing: [-9.99] })).toEqual([5, NaN, 7]);
  expect(await valuesOf('level\n1,5\n2,25\n0,5\n')).toEqual([1.5, 2.25, 0.5]);
  expect(await valuesOf('1,5\n2,25\n0,5\n', { decimal: ',' })).toEqual([1.5, 2.25, 0.5]);
  expect(await valuesOf('t,v\n0,"1,234"\n1,"2,345"\n', { decimal: '.' })).toEqual([1234, 2345]);
  const either = 'date,v\n01/02/2024,1\n01/03/2024,2\n01/04/2024,1\n';
  expect(await read(either, { dayFirst: true })).toMatchObject({ fs: 12, timeUnit: 'year' });
  expect(await read(either, { dayFirst: false, timeUnit: 'hours' })).toMatchObject({ fs: 1 / 24, timeUnit: 'hour' });
  expect(await read('t (ms),v\n0,1\n4,2\n8,1\n', { timeUnit: 's' })).toMatchObject({ fs: 250, timeUnit: 'second' });
  expect(await read('t,v\n0,1\n0,2\n0,1\n', { fs: 5 })).toMatchObject({ fs: 5, name: 'v' });
});

test.each([
  ['t,v\n0,1\n1,-999\n2,3\n', "'v' holds -999"],
  ['t,v\n0,1\n1,2\n2,3\n3,4\nTotal,10\n', "The last row, 'Total 10', was left out"],
  ['time,v\n45363.25,1\n45363.5,2\n45363.75,1\n', "a spreadsheet's serial days"],
  ['v\n1\n\n2\n3\n', 'Line 3 has no data'],
  ['x,y\n0,1\n0.5,3\n1,2\n', "If 'x' holds their times", { column: 'y' }],
  ['1958 3 1958.2 315.7 314.4\n1958 4 1958.29 317.4 315.1\n', 'column 4, the first after the dates'],
])('%j is read with a warning', async (text, warning, options) => {
  expect((await read(text, options)).warnings).toEqual([expect.stringContaining(warning)]);
});

test('a table of years by months is one series, which ends with its last value', async () => {
  const header = 'Year Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec Annual\n';
  const text = `${header}2001 1 2 3 4 5 6 7 8 9 10 11 12 6.5\n2003 1 2 *** 4 5 6 7 8 9 10 11 12 6.5\n2004 13 14\n`;
  const { values, fs, start } = await read(text);
  expect({ fs, start, length: values.length }).toEqual({ fs: 12, start: 2001, length: 38 });
  expect([1, 12, 26, 37].map((month) => values[month])).toEqual([2, NaN, NaN, 14]);
});

test('times rounded to milliseconds are still even', async () => {
  const series = await read(`time (s),v\n${lines(2000, (row) => `${(row / 512).toFixed(3)},${row % 7}`)}`);
  expect([series.fs, series.times, series.values.length]).toEqual([512, undefined, 2000]);
});

test('uneven times are kept, with their errors, for Lomb-Scargle alone', async () => {
  const series = await read('mjd,flux,flux_err\n2.5,3,0.3\n0,1,0.1\n1,2,0.2\n3.5,4,0.1\n4.5,1,0.5\n');
  const own = { times: [0, 1, 2.5, 3.5, 4.5], values: [1, 2, 3, 4, 1], errors: [0.1, 0.2, 0.3, 0.1, 0.5] };
  for (const [name, values] of Object.entries(own)) expect([...series[name]]).toEqual(values);
  expect(lombScargle(series)).toMatchObject({ power: lombScargle(own).power, units: { time: 'day' } });
  expect([...series.slice({ from: 1, to: 3 }).times]).toEqual([1, 2.5]);
  for (const estimator of [bayesianAr, welch]) expect(() => estimator(series)).toThrow('uneven. Use lombScargle');
});

test('a recording has a series for each column of numbers', async () => {
  const { channels } = await readRecording(write('two.csv', 'time (s),a (mV),b,who\n0,1,5,x\n0.5,2,6,x\n1.5,0,7,x\n'));
  expect(channels).toMatchObject([
    { name: 'a', unit: 'mV', fs: 2, values: Float64Array.of(1, 2, NaN, 0) },
    { name: 'b', values: Float64Array.of(5, 6, NaN, 7) },
  ]);
});

test.each([
  ['t,a,b\n0,1,5\n1,2,6\n2,0,3\n', "several columns could be the values: 'a', 'b'"],
  ['a,b\n1,5\n2,6\n3,3\n', "several columns could be the values: 'a', 'b'"],
  ['date,v\n01/02/2024,1\n01/03/2024,2\n01/04/2024,1\n', 'could be day-first or month-first'],
  ['date,v\n2024-02-28,1\n2024-02-30,2\n2024-03-01,1\n', "line 3: '2024-02-30' in the column 'date' is not a date"],
  ['Datum;v\n1. Lenzing 2024;1\n3. Lenzing 2024;2\n', 'is not a date in a known spelling'],
  ['t,v\n0,(0.1)\n1,-2\n2,3\n', "line 2: '(0.1)' in the column 'v' may be negative or not"],
  ['t,v\n0,1\n1,2\n2,3\n3,4\nfour,1\n', "line 6: 'four'"],
  ['v\n1\n2\n3\n4\noverflow\n', "line 6: 'overflow'"],
  ['t,v\n0,"1,234"\n1,"2,345"\n', 'decimal or a thousands comma'],
  ['t;v\n0;987\n1;1.234\n', 'decimal or a thousands point'],
  ['t,v\n0,1\n1,2\n0,3\n1,4\n', "line 4: '0' in the column 't' repeats"],
  [
    `year,v\n${lines(20, (row) => `${row === 9 ? 20090 : 2000 + row},1`)}`,
    "line 11: '20090' in the column 'year' lies far",
  ],
  ['t,v\n0,about 1\n1,2\n2,3\n3,1\n', "line 2: 'about 1' in the column 'v' is not a finite number"],
  ['v\nabout 1\n2\n3\n1\n', "line 2: 'about 1'"],
  ['t,v\n0,1 m\n1,2 m\n2,3 m\n', "'v' holds text, such as '1 m'"],
  ['t,v\n0,1\n1,2,5\n2,3\n3,3\n', 'line 3 has 3 fields'],
  ['t,v\n0,1\n1,2\n2,3\n3,1\n4', 'line 6 has 1 fields, but the table has 2. The file may be cut short'],
  ['t v\n0 1\n1\n2 3\n3 1\n4 2\n', 'line 3 has 1 fields'],
  [`t,v,note\n${lines(900, (row) => `${row},1,${row === 850 ? '"' : ''}a`)}`, 'line 852 opens a quote'],
  ['t,v,note\n0,1,a\n1,2,"b\n2,1,c\n3,2,d\n4,1,e\n', 'line 3 opens a quote'],
  [Buffer.from('\ufefft,v\n0,1\n1,2\n', 'utf16le'), 'Save it as "CSV UTF-8"'],
  ['t,v\n0,1,5\n1,2,5\n2,1,25\n', 'line 1 names 2 columns, but the rows have 3'],
  ['t,v\n', 'no rows of numbers'],
  ['', 'holds no data'],
])('file %# is refused with its cause', async (text, cause) => {
  await expect(read(text)).rejects.toThrow(cause);
  await expect(read(text)).rejects.toThrow('tide.csv: ');
});
