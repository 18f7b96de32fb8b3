// Times the library's functions at three sizes beside the usual Python: npm run bench:breadth -- [--everywhere] [NAME…]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { save } from 'bochner';
import { python } from '../python.js';
import { timeCases } from './cases.js';
import { makeInputs } from './inputs.js';
import { nodeCases } from './node-cases.js';

const { values: flags, positionals: names } = parseArgs({
  allowPositionals: true,
  options: { everywhere: { type: 'boolean' } },
});
const short = (value) => Number(value.toPrecision(2)).toLocaleString('en', { maximumFractionDigits: 4 });
const folder = mkdtempSync(join(tmpdir(), 'bochner-bench-'));
try {
  const inputs = makeInputs();
  for (const [name, values] of Object.entries(inputs)) await save(values, join(folder, `${name}.npy`));
  const cases = nodeCases(names, folder, inputs);
  // Python goes first, since it writes the files that both sides read.
  const peers = JSON.parse(
    execFileSync(python, [fileURLToPath(new URL('usual.py', import.meta.url)), folder, JSON.stringify(cases)], {
      stdio: ['ignore', 'pipe', 'inherit'],
    }),
  );
  const own = await timeCases(cases);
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
  const rows = cases.map(({ name, sizes }) => [
    name,
    sizes.map((size) => size.toLocaleString('en')).join(' / '),
    own[name].map((time) => short(1000 * time)).join(' / '),
    peers[name]?.peer ?? '',
    peers[name]?.seconds.map((time, size) => short(time / own[name][size])).join(' / ') ?? '',
    ...elsewhere.map((times) => (times[name] ? short(1000 * times[name].at(-1)) : '')),
  ]);
  console.log([header, header.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n'));
} finally {
  rmSync(folder, { recursive: true });
}
