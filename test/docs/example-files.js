// The files that the manual's examples take to be the reader's own.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { random, tones } from 'bochner';
import { strToU8, zipSync } from 'fflate';

const source = random(1);

const tide = () => [
  ['time', 'level'],
  ...Array.from(tones({ periods: [12.42], length: 300 }).values, (level, hour) => [
    new Date(Date.UTC(2024, 0, 1, hour)).toISOString(),
    level,
  ]),
];

const patients = () => [
  ['patient', 'diagnosis', 'a', 'b', 'c'],
  ...Array.from({ length: 60 }, (_, row) => [
    `p${row % 20}`,
    row % 2 ? 'ill' : 'well',
    ...source.normals(3).map((noise) => noise + (row % 2)),
  ]),
];

const csv = (rows) => rows.join('\n');

function xlsx(rows) {
  const schemas = 'http://schemas.openxmlformats.org';
  const main = `xmlns="${schemas}/spreadsheetml/2006/main"`;
  const relations = `${schemas}/officeDocument/2006/relationships`;
  const cell = (value, place) =>
    typeof value === 'number'
      ? `<c r="${place}"><v>${value}</v></c>`
      : `<c r="${place}" t="inlineStr"><is><t>${value}</t></is></c>`;
  const lines = rows.map(
    (row, index) => `<row>${row.map((value, column) => cell(value, 'ABCDE'[column] + (index + 1))).join('')}</row>`,
  );
  return zipSync({
    'xl/workbook.xml': strToU8(
      `<workbook ${main} xmlns:r="${relations}"><sheets><sheet name="Data" sheetId="1" r:id="one"/></sheets></workbook>`,
    ),
    'xl/_rels/workbook.xml.rels': strToU8(
      `<Relationships xmlns="${schemas}/package/2006/relationships"><Relationship Id="one" Type="${relations}/worksheet" Target="worksheets/sheet1.xml"/></Relationships>`,
    ),
    'xl/worksheets/sheet1.xml': strToU8(`<worksheet ${main}><sheetData>${lines.join('')}</sheetData></worksheet>`),
  });
}

function edf() {
  const [channels, seconds, fs] = [['Fz', 'O1'], 60, 256];
  const field = (value, width) => String(value).padEnd(width);
  const forEachChannel = (value, width) => field(value, width).repeat(channels.length);
  const header = [
    field(0, 168),
    '01.01.2422.00.00',
    field(256 * (channels.length + 1), 52),
    field(seconds, 8) + field(1, 8) + field(channels.length, 4),
    ...channels.map((name) => field(name, 16)),
    forEachChannel('', 80),
    ...['uV', -200, 200, -2000, 2000].map((value) => forEachChannel(value, 8)),
    forEachChannel('', 80) + forEachChannel(fs, 8) + forEachChannel('', 32),
  ];
  const samples = Int16Array.from(source.normals(channels.length * seconds * fs), (noise) => 200 * noise);
  return Buffer.concat([Buffer.from(header.join('')), Buffer.from(samples.buffer)]);
}

/** A notebook with these code cells. */
export function notebookOf(sources) {
  const cells = sources.map((source) => ({ cell_type: 'code', source, metadata: {}, outputs: [] }));
  return JSON.stringify({ nbformat: 4, nbformat_minor: 4, metadata: {}, cells });
}

const MAKERS = {
  'tide.csv': () => csv(tide()),
  'tide.xlsx': () => xlsx(tide()),
  'mine.csv': () => csv(patients()),
  'mine.xlsx': () => xlsx(patients()),
  'note.ipynb': () => notebookOf(['1 + 1']),
};

/** Writes into `folder` those files that `code` names. */
export function writeExampleFiles(folder, code) {
  for (const [name] of code.matchAll(/[\w-]+\.(csv|xlsx|ipynb|edf)\b/g)) {
    const make = name.endsWith('.edf') ? edf : MAKERS[name];
    if (make) writeFileSync(join(folder, name), make());
  }
}
