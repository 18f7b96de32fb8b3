// Times reading a large CSV file beside pandas, each in a process of its own: node bench/files.js [ROWS] [CASE…]
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { random } from '@bochner/numerics';
import { threads } from '@bochner/numerics/node';
import { python } from './python.js';

const START = Date.UTC(2024, 0, 1);
const BLOCK = 100_000;
const ROUNDS = 2;
const LONG_SECONDS = 3;

const two = (value) => String(Math.floor(value) % 60).padStart(2, '0');
const hours = [];
const hourOf = (hour) => (hours[hour] ??= new Date(START + 3.6e6 * hour).toISOString().slice(0, 14).replace('T', ' '));

/** The time cell of a row, how a value is written, and what pandas needs to give times as well. */
const CASES = {
  short: { time: (row) => row / 250, value: (value) => Math.round(1e4 * value) / 1e3 },
  full: { time: (row) => row / 250, value: (value) => value },
  dates: {
    time: (row) => `${hourOf(Math.floor(row / 3600))}${two(row / 60)}:${two(row)}`,
    value: (value) => Math.round(1e4 * value) / 1e3,
    options: ", parse_dates=['time']",
  },
};

const OWN = `
import { readSeries } from 'bochner';
const start = performance.now();
const { values } = await readSeries(process.argv[1]);
const seconds = (performance.now() - start) / 1000;
console.log(JSON.stringify({ seconds, megabytes: process.resourceUsage().maxRSS / 1024, check: values.reduce((sum, value) => sum + value * value, 0) }));`;

const peerScript = (engine, options = '') => `
import json, resource, sys, time, pandas
start = time.perf_counter()
values = pandas.read_csv(sys.argv[1], engine='${engine}'${engine === 'c' ? options : ''})['v'].to_numpy()
seconds = time.perf_counter() - start
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == 'darwin' else 2**10)
print(json.dumps({'seconds': seconds, 'megabytes': peak, 'check': float(values @ values)}))`;

function writeCase(path, { time, value }, rows) {
  // Writing numbers as text is slow, so one block of values is used over and over.
  const cells = Array.from(random(0).normals(BLOCK), (draw) => `,${value(draw)}\n`);
  writeFileSync(path, 'time,v\n');
  for (let first = 0; first < rows; first += BLOCK)
    appendFileSync(
      path,
      cells
        .slice(0, rows - first)
        .map((cell, row) => time(first + row) + cell)
        .join(''),
    );
}

function best(command, ...args) {
  const cwd = fileURLToPath(new URL('..', import.meta.url));
  const runs = [];
  while (runs.length < ROUNDS && !(runs[0]?.seconds > LONG_SECONDS))
    runs.push(JSON.parse(execFileSync(command, args, { cwd, stdio: ['ignore', 'pipe', 'inherit'] })));
  return runs.sort((a, b) => a.seconds - b.seconds)[0];
}

const [rows = 1e7, ...chosen] = process.argv.slice(2).map((word) => Number(word) || word);
const version = execFileSync(python, ['-c', 'import pandas; print(pandas.__version__)']).toString().trim();
console.log(`${cpus()[0].model}, ${threads()} threads, Node ${process.version}, pandas ${version}, ${rows} rows\n`);
console.log(
  '| Case | File, MB | Bochner, s (peak MB) | pandas | pandas with pyarrow | Times faster |\n|---|---|---|---|---|---|',
);
const folder = mkdtempSync(join(tmpdir(), 'bochner-bench-'));
try {
  const path = join(folder, 'series.csv');
  for (const name of chosen.length > 0 ? chosen : Object.keys(CASES)) {
    writeCase(path, CASES[name], rows);
    const own = best(process.execPath, '--input-type=module', '--eval', OWN, path);
    const peers = ['c', 'pyarrow'].map((engine) => best(python, '-c', peerScript(engine, CASES[name].options), path));
    if (peers.some(({ check }) => !(Math.abs(check / own.check - 1) < 1e-9)))
      throw new Error(`${name}: the values differ.`);
    const cells = [own, ...peers].map(({ seconds, megabytes }) => `${seconds.toFixed(2)} (${Math.round(megabytes)})`);
    const ratios = peers.map(({ seconds }) => (seconds / own.seconds).toFixed(1)).join(' and ');
    console.log(`| ${[name, Math.round(statSync(path).size / 1e6), ...cells, ratios].join(' | ')} |`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
