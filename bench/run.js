// Runs Bochner beside the fastest known Python, on the same inputs: npm run bench -- [--rounds N] [--seed N] [CASE…]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { backend, sizeOf } from '@bochner/numerics';
import { threads } from '@bochner/numerics/node';
import { CASES } from './cases.js';
import { python } from './python.js';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: 'string', default: '3' }, seed: { type: 'string', default: '0' } },
});
const names = positionals.length > 0 ? positionals : Object.keys(CASES);
const unknown = names.find((name) => !(name in CASES));
if (unknown) throw new Error(`There is no case '${unknown}'. The cases are ${Object.keys(CASES).join(', ')}.`);

const here = (file) => fileURLToPath(new URL(file, import.meta.url));
const json = (command, args, env) =>
  JSON.parse(execFileSync(command, args, { stdio: ['ignore', 'pipe', 'inherit'], env: { ...process.env, ...env } }));

const middleOf = (sorted) => sorted[(sorted.length - 1) >> 1];

/** 1.3 times the inputs and the results, and 200 MB. */
function memoryLimit(name, shapes) {
  const numbers = Object.values(shapes).reduce((total, shape) => total + sizeOf(shape), CASES[name].results ?? 0);
  return (1.3 * 8 * numbers) / 1e6 + 200;
}

function measure(name, folder, peer, env) {
  const own = json(process.execPath, [here('measure.js'), name, folder, JSON.stringify(peer.shapes)], env);
  const { tolerance = 1e-8, isRate } = CASES[name];
  if (!isRate && !(Math.abs(own.value / peer.value - 1) <= tolerance))
    throw new Error(`${name}: Bochner gives ${own.value}, and ${peer.peer} ${peer.value}.`);
  return own;
}

function round(name, folder) {
  const peer = json(python, [here('peers.py'), name, folder, flags.seed]);
  const own = measure(name, folder, peer);
  const work = CASES[name].isRate ? own.value / peer.value : 1;
  return {
    peer,
    own,
    slowdown: measure(name, folder, peer, { BOCHNER_BLAS: 'none' }).seconds / own.seconds,
    ratio: (work * peer.seconds) / own.seconds,
    firstRatio: (work * peer.firstSeconds) / own.firstSeconds,
  };
}

console.log(`${cpus()[0].model}, ${threads()} threads, Node ${process.version}, BLAS ${backend().name}\n`);
console.log(
  '| Case | Baseline, s | Bochner, s | Times faster (range) | Target | First call, times faster | Peak MB (limit) | Without BLAS, times slower |\n|---|---|---|---|---|---|---|---|',
);
const folder = mkdtempSync(join(tmpdir(), 'bochner-bench-'));
try {
  for (const name of names) {
    const rounds = Array.from({ length: Number(flags.rounds) }, () => round(name, folder)).sort(
      (a, b) => a.ratio - b.ratio,
    );
    const { peer, own, ratio, firstRatio } = middleOf(rounds);
    const { target } = CASES[name];
    const ratios = `${ratio.toFixed(2)} (${rounds[0].ratio.toFixed(1)}–${rounds.at(-1).ratio.toFixed(1)})`;
    const row = [
      name,
      peer.seconds.toPrecision(3),
      own.seconds.toPrecision(3),
      ratios,
      `${target}${ratio < target ? ', missed' : ''}`,
      firstRatio.toFixed(1),
      `${Math.round(Math.max(...rounds.map((each) => each.own.megabytes)))} (${Math.round(memoryLimit(name, peer.shapes))})`,
      middleOf(rounds.map(({ slowdown }) => slowdown).sort((a, b) => a - b)).toFixed(1),
    ];
    console.log(`| ${row.join(' | ')} |`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
