// Damages files at random, reads them, and prints the faults as JSON: node fuzz-files.js SEED ROUNDS FOLDER
// A fault is an error from deep inside, or a result that is not finite. Whoever runs this caps its time and memory.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { load, random, readRecording, readSeries, readTable } from 'bochner';
import { unzipSync, zipSync } from 'fflate';

const [seed, rounds, folder] = process.argv.slice(2);
const source = random(Number(seed));
const below = (count) => Math.floor(count * source.uniform());
const pick = (list) => list[below(list.length)];

const FIXTURES = fileURLToPath(new URL('../fixtures', import.meta.url));
const DEEP_FAULT =
  /Cannot (read|set|convert|create|destructure)|is not (a function|iterable|defined)|Invalid (typed |string )?(array|time|length|code)|out of (bounds|range)|outside the bounds|unreachable|call stack|allocation failed|undefined|\[object/;
const WORDS = [
  ...'",;|\t \n\r#()[]{}-:./\\\'0é',
  ...[
    '\r\n',
    '""',
    '" ',
    ' (',
    '\\"',
    '1,',
    'a ',
    '//{',
    'NaN',
    '1e999',
    '-1',
    '99999999',
    '1e-320',
    'null',
    '[]',
    '{}',
  ],
  ...['Total', 'März', '2024-02-30', '24:61', '1/2/03', '0000', 'LIST\x04\0\0\0INFO', '\xff\xff\xff\x7f', '\x14\x15'],
];
const NUMBERS = ['0', '-1', '1', '99999999', '4294967296', '1e9', '1e308', '0.5', ''];
const TEXTS = [
  'Gauge 7\n\ndate,level (m),note\n2024-01-30,1.5,a\n2024-01-31,"1,200.25","b\nc"\n2024-02-02,(3),\nTotal,9,\n',
  'Datum;Zeit;Wert\n30. März 24;23:00;1,5\n30. März 24;23:30;2\n31. März 24;00:00;1.200,5\n',
  '# fs = 250 Hz\n# t v\n0 1e-3\n0.004 2.5D+01\n0.008 NaN\n0.012 4\n',
  'at\tv\tkind\n1/13/24 11:59:59 AM\t1\tu\n1/13/24 12:00:00 PM\t2\tv\n1/13/24 12:00:01 PM\t4\tu\n',
  'year,month,day,v\n2020,1,15,1\n2020,2,15,2\n2020,4,15,4\n',
  'timestamp,v,v_err\n1706572800,1,0.1\n1706572807,2,0.1\n1706572809,3,0.2\n1706572821,1,0.1\n',
  'Year Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec\n2001 1 2 3 4 5 6 7 8 9 10 11 12\n2002 1 2 3 4 5 6 7 8 9 10 11 12\n',
];
const SAMPLES = [
  ...readdirSync(join(FIXTURES, 'files'))
    .filter((name) => !name.endsWith('.py'))
    .map((name) => [name, readFileSync(join(FIXTURES, 'files', name))]),
  ...[...TEXTS, ...TEXTS, ...TEXTS].map((text) => ['text.csv', Buffer.from(text)]),
  ['images-idx3-ubyte', Buffer.from('00000803000000020000000100000002010203ff', 'hex')],
  ['batch.bin', Buffer.alloc(2 * 3073, 3)],
];

function damaged(bytes) {
  let text = Buffer.from(bytes).toString('latin1');
  for (let count = 1 + below(3); count > 0; count--) {
    const at = below(text.length);
    const put = (part, length = part.length) => text.slice(0, at) + part + text.slice(at + length);
    const number = pick([...text.matchAll(/\d+/g)]) ?? Object.assign([''], { index: 0 });
    const renumbered = (part, length) => text.slice(0, number.index) + part + text.slice(number.index + length);
    const other = pick(NUMBERS).padEnd(number[0].length);
    text = pick([
      () => put(String.fromCharCode(below(256))),
      () => put(String.fromCharCode(text.charCodeAt(at) ^ (1 << below(8)))),
      () => put(pick(WORDS)),
      () => put(pick(WORDS), 0),
      () => put('', 1 + below(20)),
      () => renumbered(other, other.length),
      () => renumbered(other, number[0].length),
      // A long run shows what takes more than linear time.
      () => put(pick([pick(WORDS), text.slice(at, at + 1 + below(9))]).repeat(pick([2, 3, 50, 30_000])), 0),
    ])();
  }
  return Buffer.from(text, 'latin1');
}

/** Within an archive, so that its checksums hold. */
function damagedWithin(archive) {
  const parts = unzipSync(archive);
  const name = pick(Object.keys(parts).filter((own) => /npy|sheet|styles|Strings|workbook/.test(own)));
  return zipSync({ ...parts, [name]: damaged(parts[name]) }, { level: 0 });
}

const { $bochner: about, ...saved } = JSON.parse(readFileSync(join(FIXTURES, 'saved/v1.json'), 'utf8'));

function damagedResult() {
  const key = pick(Object.keys(about.notes.of));
  const stored = structuredClone({
    [key]: saved[key],
    $bochner: { ...about, notes: { of: { [key]: about.notes.of[key] } } },
  });
  const walk = (steps) => {
    let [parent, name] = [stored, pick([key, '$bochner'])];
    while (steps-- > 0 && Object.keys(Object(parent[name])).length > 0 && typeof parent[name] === 'object')
      [parent, name] = [parent[name], pick(Object.keys(parent[name]))];
    return [parent, name];
  };
  const [[parent, name], [donor, part]] = [walk(1 + below(10)), walk(below(10))];
  parent[name] = pick([
    undefined,
    null,
    -1,
    0,
    0.5,
    1e12,
    'Same',
    'Kernel',
    [],
    {},
    [1e12],
    [[]],
    structuredClone(donor[part]),
  ]);
  return JSON.stringify(stored);
}

const isSound = ({ fs, start, values, times }) =>
  fs > 0 &&
  Number.isFinite(fs + start) &&
  !values.includes(Infinity) &&
  !values.includes(-Infinity) &&
  !times?.includes(NaN);
const READERS = [
  async (path) => isSound(await readSeries(path)),
  async (path) => (await readRecording(path)).channels.every(isSound),
  async (path) => (await readTable(path, { dropIncomplete: true })).x.data.every(Number.isFinite),
];

const [faults, outcomes] = [[], { read: 0, refused: 0 }];
let slowest = { milliseconds: 0 };
for (let round = 0; round < Number(rounds); round++) {
  const [name, bytes] = round % 8 === 0 ? ['result.json'] : pick(SAMPLES);
  const contents = !bytes
    ? damagedResult()
    : /xlsx|npz/.test(name) && below(4) > 0
      ? damagedWithin(bytes)
      : damaged(bytes);
  const path = join(folder, name);
  writeFileSync(path, contents);
  const before = process.cpuUsage();
  const fault = await (bytes ? pick(READERS)(path) : load(path).then(() => true)).then(
    (isFinite) => (outcomes.read++, !isFinite && 'not finite'),
    // A library's own words may follow ours in brackets.
    ({ message }) => (
      outcomes.refused++,
      DEEP_FAULT.test(message.replace(/(damaged|workbook|JSON) \(.*|, got .*|made again.*/s, '')) && message
    ),
  );
  const milliseconds = process.cpuUsage(before).user / 1000;
  if (milliseconds > slowest.milliseconds) writeFileSync(join(folder, `slowest-${name}`), contents);
  if (milliseconds > slowest.milliseconds) slowest = { name, round, milliseconds };
  if (!fault) continue;
  faults.push(`${round}-${name}: ${fault.replace(path, '').slice(0, 200)}`);
  writeFileSync(join(folder, `${round}-${name}`), contents);
}
console.log(JSON.stringify({ faults, ...outcomes, slowest }, null, 1));
