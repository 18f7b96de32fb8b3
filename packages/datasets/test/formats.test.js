import { readFileSync, truncateSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { readRecording, readSeries, readTable } from 'bochner';
import { unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { fileWriter, fixture } from '../../../test/support/files.js';

const write = fileWriter();
const bytesOf = (name) => readFileSync(fixture(name));
const gzipped = (name) => write(`${name}.gz`, gzipSync(bytesOf(name)));

const TIDES = [
  ...['snappy', 'zstd', 'gzip', 'brotli', 'lz4', 'index', 'int96', 'delta', 'checksum'].map(
    (kind) => `tide-${kind}.parquet`,
  ),
  ...['records', 'columns', 'split', 'table', 'index'].map((kind) => `tide-${kind}.json`),
  ...['tide.jsonl', 'tide.xlsx', 'tide-untidy.xlsx', 'tide.npy', 'tide.npz'],
];

test.each([...TIDES, 'tide.csv.gz'])('%s', async (name) => {
  for (const path of [fixture(name), ...(name.endsWith('.gz') ? [] : [gzipped(name)])]) {
    const { values, fs, timeUnit } = await readSeries(path);
    expect({ values: [...values], fs, timeUnit }).toEqual({
      values: [1.5, NaN, 1200.25, NaN, -3],
      fs: 1,
      timeUnit: 'hour',
    });
  }
});

test.each(['f8', 'f2', 'i1', 'i8', 'big-endian', 'fortran'])('a .npy matrix of %s', async (kind) => {
  const path = fixture(`matrix-${kind}.npy`);
  expect((await readTable(path)).x).toMatchObject({ shape: [2, 3], data: Float64Array.of(1, 2, 3, 4, 5, -6) });
  expect([...(await readSeries(path, { column: 3, fs: 1 })).values]).toEqual([3, -6]);
});

test('a .npz file holds arrays of any shape, and a rate', async () => {
  const { x, y } = await readTable(fixture('images.npz'), { target: 'y' });
  expect([x.shape, [...x.data], [...y.data]]).toEqual([[2, 3, 2], [...Array(12).keys()], [0.5, 1.5]]);
  expect(await readSeries(fixture('signal.npz'))).toMatchObject({
    fs: 250,
    timeUnit: 'second',
    values: Float64Array.of(1, 2, 4),
  });
});

test('the records of a .npy file may have titles, any names, durations and arrays', async () => {
  expect((await readRecording(fixture('records.npy'))).channels).toMatchObject([
    { name: "it's (µ)]", fs: 2, timeUnit: 'second', values: Float64Array.of(1, 4) },
    { name: '电压 1', values: Float64Array.of(2, 5) },
    { name: '电压 2', values: Float64Array.of(3, 6) },
  ]);
  const later = bytesOf('vector.npy').fill(4, 6, 7);
  await expect(readSeries(write('later.npy', later))).rejects.toThrow('no .npy file of version 1 to 3');
});

test('settings and empty arrays in a .npz file are passed over', async () => {
  expect([...(await readSeries(fixture('settings.npz'))).values]).toEqual([1, 2, 4]);
});

test.each([
  ['[1, null, NaN, 4,]', { values: Float64Array.of(1, NaN, NaN, 4) }],
  ['{"fs": 50, "note": "NaN // kept", "x": [1, 2]}', { fs: 50, name: 'x' }],
  ['[["t", "v"], [0, 1], [0.5, 2]]', { fs: 2, name: 'v' }],
  [
    '{"rows": [{"t": 0, "at": {"v": 1}}, {"T": 2, "at": {"v": "2.5"}}]}',
    { fs: 0.5, name: 'at.v', values: Float64Array.of(1, 2.5) },
  ],
])('the JSON %s', async (text, expected) => {
  expect(await readSeries(write('own.json', text))).toMatchObject(expected);
});

const SOUND = [
  { name: 'left', fs: 8000, timeUnit: 'second', values: Float64Array.of(0, -1, 0.5) },
  { name: 'right', values: Float64Array.of(0.5, 0.25, -0.5) },
];

test.each(['u8', 'i16', 'i32', 'f32'])('a WAV file of %s', async (kind) => {
  expect((await readRecording(gzipped(`sound-${kind}.wav`))).channels).toMatchObject(SOUND);
});

/** A mono file at 8 kHz, with its format chunk and its samples in hexadecimal. */
function wave(format, samples, between = '') {
  const chunk = (name, hex) =>
    `${Buffer.from(name).toString('hex')}${(hex.length / 2).toString(16).padStart(2, 0)}000000${hex}`;
  const body = `${Buffer.from('WAVE').toString('hex')}${chunk('fmt ', format.replaceAll(' ', ''))}${between}${chunk('data', samples)}`;
  return write('own.wav', Buffer.from(chunk('RIFF', body), 'hex'));
}

test.each([
  ['24 bits', '0100 0100 401f0000 c05d0000 0300 1800', '000040000080', [0.5, -1]],
  [
    'extensible floats',
    'feff 0100 401f0000 007d0000 0400 2000 1600 2000 04000000 0300000000001000800000aa00389b71',
    '0000003f000080bf',
    [0.5, -1],
  ],
  ['A-law', '0600 0100 401f0000 401f0000 0100 0800 0000', 'd52a', [8 / 32768, -32256 / 32768]],
  ['µ-law', '0700 0100 401f0000 401f0000 0100 0800 0000', 'ff80', [0, 32124 / 32768]],
])('a WAV file of %s', async (_, format, samples, expected) => {
  expect([...(await readSeries(wave(format, samples))).values]).toEqual(expected);
});

test('chunks of a WAV file that do not bear on the sound are not read', async () => {
  const others = Buffer.from(`${'LIST\x04\0\0\0INFO'.repeat(9)}cue \x04\0\0\0\xff\xff\xff\xff`, 'latin1');
  const path = wave('0100 0100 401f0000 401f0000 0100 0800', 'c040', others.toString('hex'));
  expect([...(await readSeries(path)).values]).toEqual([0.5, -0.5]);
});

test.each(['signals.edf', 'signals.bdf'])(
  'in %s the unit stays with the value, and each channel keeps its rate',
  async (name) => {
    expect(await readRecording(gzipped(name))).toMatchObject({
      channels: [
        { name: 'EEG O1', unit: 'uV', fs: 4, timeUnit: 'second', values: Float64Array.of(35, -35, 0, 1, 2, 3, 4, 100) },
        { name: 'ECG', unit: 'mV', fs: 2, timeUnit: 'second', values: Float64Array.of(35, 0, 50, 25) },
      ],
      annotations: [{ onset: 0.5, duration: 1.25, text: 'Augen geöffnet' }],
      startTime: '2024-03-30T19:05:07',
    });
    expect((await readSeries(fixture(name), { column: 'o1' })).name).toBe('EEG O1');
  },
);

/** The EDF+ file with each of these texts replaced by one as long. */
function edf(changes) {
  const change = (text, [from, to]) => text.replace(from, to.padEnd(from.length, '\0'));
  const text = Object.entries(changes).reduce(change, bytesOf('signals.edf').toString('latin1'));
  return write('own.edf', Buffer.from(text, 'latin1'));
}

test('an interruption in an EDF+ recording becomes a gap', async () => {
  const { values } = await readSeries(edf({ 'EDF+C': 'EDF+D', '+1\x14\x14': '+2\x14\x14' }), { column: 'ECG' });
  expect([...values]).toEqual([35, 0, NaN, NaN, 50, 25]);
});

test.each([
  [{ '30.03.24': '30.03.yy', 'MAR-2024': 'MAR-2091' }, '2091-03-30T19:05:07'],
  [{ '30.03.24': '30.03.79', 'MAR-2024': 'MAR-1979' }, '1979-03-30T19:05:07'],
  [{ '30.03.24': ' 3. 3.85', Startdate: 'Anonymous' }, '1985-03-03T19:05:07'],
  [{ '30.03.24': '00.00.00' }, undefined],
  [{ '+0\x14\x14\0+0.5000': '+0.25\x14\x14\0+0.5' }, '2024-03-30T19:05:07.250'],
])('the start of an EDF+ recording with %j', async (changes, expected) => {
  expect((await readRecording(edf(changes))).startTime).toBe(expected);
});

test('an EDF header that disagrees with itself or with the file is not passed over', async () => {
  const flat = await readSeries(edf({ '100     50      ': '100     0       ' }), { column: 'ECG' });
  expect(flat).toMatchObject({
    values: Float64Array.of(40, -100, 100, 0),
    warnings: [expect.stringContaining('equal limits')],
  });
  const { warnings } = await readRecording(edf({ '2       1       3   ': '1       1       3   ' }));
  expect(warnings).toEqual(['The header declares 1 records. The 1 after them were left out.']);
  await expect(readRecording(edf({ '1024    ': '1280    ' }))).rejects.toThrow('damaged at byte 184');
});

test('EDF+ records without a duration hold single samples at their own times', async () => {
  const fields = [
    ['0', 168],
    ['01.01.2400.00.00768', 24],
    ['EDF+D', 44],
    ['3', 8],
    ['0', 8],
    ['2', 4],
  ];
  const signals = [
    ['RR', 'EDF Annotations', 16],
    ['', '', 88],
    ['0', '0', 8],
    ['1', '1', 8],
    ['0', '0', 8],
    ['1', '1', 8],
    ['', '', 80],
    ['1', '4', 8],
    ['', '', 32],
  ];
  const header = [
    ...fields,
    ...signals.flatMap(([own, other, width]) => [
      [own, width],
      [other, width],
    ]),
  ];
  const records = ['0', '0.7', '1.9'].map((time, index) =>
    `${String.fromCharCode(index + 5)}\0+${time}\x14\x14`.padEnd(10, '\0'),
  );
  const path = write('beats.edf', [...header.map(([text, width]) => text.padEnd(width)), ...records].join(''));
  expect(await readSeries(path)).toMatchObject({
    name: 'RR',
    times: Float64Array.of(0, 0.7, 1.9),
    values: Float64Array.of(5, 6, 7),
  });
});

const IDX_IMAGES = Buffer.from('00000803000000020000000100000002010203ff', 'hex');
const cifarRecord = (...labels) =>
  Buffer.concat([Buffer.from(labels), ...[110, 120, 130].map((level) => Buffer.alloc(1024, level))]);

test('IDX images find the labels beside them', async () => {
  write('own-labels-idx1-ubyte', Buffer.from('00000801000000020703', 'hex'));
  const path = write('own-images-idx3-ubyte', IDX_IMAGES);
  expect(await readTable(path)).toMatchObject({
    x: { shape: [2, 1, 2, 1], data: Float64Array.of(1, 2, 3, 255) },
    labels: [7, 3],
  });
  expect((await readTable(path, { shape: [2] })).x.shape).toEqual([2, 2]);
});

test('CIFAR images have their channels last', async () => {
  const { x, labels } = await readTable(write('batch.bin', Buffer.concat([cifarRecord(6), cifarRecord(9)])));
  expect([x.shape, [...x.data.subarray(0, 4)], labels]).toEqual([
    [2, 32, 32, 3],
    [110, 120, 130, 110],
    [6, 9],
  ]);
  const hundred = write('train.bin', Buffer.concat([cifarRecord(3, 77), cifarRecord(19, 5)]));
  expect((await readTable(hundred)).labels).toEqual([77, 5]);
  expect(await readTable(hundred, { target: 'coarse' })).toMatchObject({
    labels: [3, 19],
    x: { shape: [2, 32, 32, 3] },
  });
});

test.each([
  ['tide.csv.gz', /gzip stream is cut short after \d+/],
  ['tide-records.json', 'line 1: the JSON is cut short'],
  ['tide.jsonl', 'line 4: the JSON is cut short'],
  ['tide.xlsx', 'cut short'],
  ['tide.npz', 'cut short'],
  ['tide-zstd.parquet', 'cut short'],
  ['matrix-f8.npy', 'its 2 × 3 values should end at byte 176, but there are only 166'],
  ['sound-i16.wav', 'its samples should end at byte 56'],
  ['signals.edf', 'record 2 of 2 should end at byte'],
  ['cut-idx3-ubyte', 'its header should end at byte 16', IDX_IMAGES],
  ['cut.bin', 'CIFAR record 1 has 3063 of its 3073 bytes', cifarRecord(1)],
])('a truncated %s is refused with its name and the place', async (name, place, bytes = bytesOf(name)) => {
  const path = write(name, bytes.subarray(0, -10));
  await expect(readTable(path)).rejects.toThrow(place);
  await expect(readTable(path)).rejects.toThrow(path);
});

test('a changed byte in an archive is noticed', async () => {
  const bytes = bytesOf('signal.npz');
  bytes[bytes.indexOf('\n', bytes.indexOf("'shape'")) + 1]++;
  await expect(readSeries(write('changed.npz', bytes))).rejects.toThrow('signal.npy is damaged');
});

test('a changed byte in a page of Parquet that has a checksum is noticed', async () => {
  const bytes = bytesOf('tide-checksum.parquet');
  bytes[bytes.indexOf(Buffer.from('0001d4d9', 'hex'))]++;
  await expect(readSeries(write('changed.parquet', bytes))).rejects.toThrow('the checksum of a page is wrong');
});

test('lists in a column are left out, and never taken for a category', async () => {
  const { features, warnings } = await readTable(fixture('tide-int96.parquet'), { dropIncomplete: true });
  expect([features, warnings[1]]).toEqual([['level'], expect.stringContaining('it holds lists or records')]);
});

/** The workbook of the tides, with its sheet's XML changed. */
function workbook(...replacement) {
  const parts = unzipSync(bytesOf('tide.xlsx'));
  const sheet = Buffer.from(parts['xl/worksheets/sheet1.xml']).toString();
  return write(
    'own.xlsx',
    zipSync({ ...parts, 'xl/worksheets/sheet1.xml': Buffer.from(sheet.replace(...replacement)) }),
  );
}

test('a small archive cannot claim much memory', async () => {
  const far = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>';
  await expect(readSeries(workbook('</sheetData>', far))).rejects.toThrow('spans 1048576 rows by 16384 columns');
  await expect(readSeries(workbook('<row r="5"', '<row r="5000000000"'))).rejects.toThrow('a row 5000000000');
  const lying = Buffer.from(zipSync({ 'x.npy': new Uint8Array(1e6) }));
  lying.writeUInt32LE(100, lying.indexOf('PK\x01\x02') + 24);
  await expect(readSeries(write('lying.npz', lying))).rejects.toThrow('larger than the archive says');
});

test.each([
  ['objects.npy', 'never unpickled'],
  ['complex.npy', "its type '<c16' cannot be read"],
  ['two-sheets.xlsx', "several sheets hold a table: 'People', 'Tide'"],
  ['sound-u8.wav', "several columns could be the values: 'left', 'right'"],
  ['images.npz', 'several columns'],
  ['absent.csv', 'there is no such file'],
  ['', 'this is a folder'],
])("'%s' is refused as a series", async (name, cause) => {
  await expect(readSeries(fixture(name))).rejects.toThrow(cause);
});

test('what is past a limit is refused unread', async () => {
  const json = write('huge.json', '[1, 2');
  truncateSync(json, 501e6);
  await expect(readSeries(json)).rejects.toThrow('it has 501 MB, and the limit is 500 MB');
  const packed = gzipSync(Buffer.alloc(3e6), { level: 0 });
  packed.writeUInt32LE(3e9, packed.length - 4);
  await expect(readSeries(write('huge.gz', packed))).rejects.toThrow('unpacks to 3000 MB, and the limit is 2000 MB');
  const book = Buffer.from(zipSync({ 'xl/workbook.xml': new Uint8Array(1e6) }));
  book.writeUInt32LE(9e8, book.indexOf('PK\x01\x02') + 24);
  await expect(readSeries(write('huge.xlsx', book))).rejects.toThrow('the limit is 500 MB');
  await expect(readSeries(write('wide.csv', `${'1,'.repeat(1e5)}1\n`))).rejects.toThrow('it has 100001 columns');
  await expect(readSeries(write('line.csv', '1,'.repeat(9e6)))).rejects.toThrow('limit of 16 MB');
});

test.each([1, 3, 9])('a long WAV file of %i channels is unpacked in parts', async (channels) => {
  const frames = 300_001;
  const samples = Int16Array.from({ length: frames * channels }, (_, at) => at * 7919);
  const header = Buffer.from(`RIFF\0\0\0\0WAVEfmt \x10\0\0\0\x01${'\0'.repeat(13)}\x10\0data\0\0\0\0`, 'latin1');
  header.writeUInt16LE(channels, 22);
  header.writeUInt32LE(8000, 24);
  header.writeUInt16LE(2 * channels, 32);
  const recording = await readRecording(write('long.wav', Buffer.concat([header, Buffer.from(samples.buffer)])));
  expect(recording.channels.map(({ values }) => values.length)).toEqual(Array(channels).fill(frames));
  recording.channels.forEach(({ values }, channel) =>
    expect(values.findIndex((value, frame) => value !== samples[frame * channels + channel] / 32768)).toBe(-1),
  );
});

test('many IDX images of an odd size are unpacked in parts', async () => {
  const pixels = Uint8Array.from({ length: 7001 * 81 }, (_, at) => (at * 31) % 257);
  const header = Buffer.from(Uint32Array.of(2051, 7001, 9, 9).buffer).swap32();
  const { x } = await readTable(write('many.idx', Buffer.concat([header, pixels])));
  expect(x.shape).toEqual([7001, 9, 9, 1]);
  expect(x.data.findIndex((value, at) => value !== pixels[at])).toBe(-1);
});
