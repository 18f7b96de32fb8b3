// Times the library's functions at three sizes beside the usual Python: npm run bench:breadth -- [--everywhere] [NAME…]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { save } from 'bochner';
import { secondsOfEach, turnsOf } from './cases.js';
import { makeInputs } from './inputs.js';
import { nodeCases } from './node-cases.js';
import { startPeer } from './peer.js';

const { values: flags, positionals: names } = parseArgs({
  allowPositionals: true,
  options: { everywhere: { type: 'boolean' } },
});
const short = (value) => Number(value.toPrecision(2)).toLocaleString('en', { maximumFractionDigits: 4 });

/** Gives each case its `peer`, and for each size the seconds of Bochner and then of that peer. */
async function timeBesidePeers(cases, folder) {
  const python = await startPeer(folder, [...new Set(cases.map(({ area }) => area))]);
  try {
    const timed = [];
    for (const { name, sizes, prepare } of cases) {
      const [peer, seconds] = [python.libraries[name], []];
      for (const size of sizes) {
        // Python goes first, since it writes the files that both sides read.
        const theirs = peer ? [await python.prepare(name, size)] : [];
        seconds.push(await secondsOfEach([turnsOf(await prepare(size)), ...theirs]));
      }
      timed.push({ name, sizes, peer, seconds });
    }
    return timed;
  } finally {
    python.stop();
  }
}

const folder = mkdtempSync(join(tmpdir(), 'bochner-bench-'));
try {
  const inputs = makeInputs();
  for (const [name, values] of Object.entries(inputs)) await save(values, join(folder, `${name}.npy`));
  const timed = await timeBesidePeers(nodeCases(names, folder, inputs), folder);
  const interfaces = flags.everywhere && (await import('./interfaces.js'));
  const elsewhere = interfaces
    ? [await interfaces.timeInCell(names, folder), await interfaces.timeInBrowser(names)]
    : [];

  const header = [
    'Case',
    'Sizes',
    'Bochner, ms',
    'Peer',
    'Times faster',
    ...(interfaces ? ['Cell, ms', 'Browser, ms'] : []),
  ];
  const rows = timed.map(({ name, sizes, peer, seconds }) => [
    name,
    sizes.map((size) => size.toLocaleString('en')).join(' / '),
    seconds.map(([own]) => short(1000 * own)).join(' / '),
    peer ?? '',
    peer ? seconds.map(([own, theirs]) => short(theirs / own)).join(' / ') : '',
    ...elsewhere.map((times) => (name in times ? short(1000 * times[name]) : '')),
  ]);
  console.log([header, header.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n'));
} finally {
  rmSync(folder, { recursive: true });
}
