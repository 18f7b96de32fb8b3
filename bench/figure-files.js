// Times a figure from its numbers to a file, beside matplotlib: node bench/figure-files.js [KIND…] [png | svg]
// Each is timed in a new process: the first file with the import of the drawing library, and the median of the next.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as b from 'bochner';

const REPEATS = 10;
const TITLES = { title: 'Title', xLabel: 'Across', yLabel: 'Up' };
const noise = (...shape) => b.ndarray(b.random().normals(shape.reduce((a, b) => a * b)), shape);

const KINDS = {
  line: {
    sizes: [307, 10_007, 1_000_003],
    make: (size) => b.arma({ ar: [0.95] }).simulate({ length: size }),
    numbers: (series) => series.values,
    draw: (series) => b.plot(series, TITLES),
  },
  points: {
    sizes: [53, 2003, 100_003],
    make: (size) => Array.from(noise(size, 2).toArray(), ([x, y]) => ({ x, y })),
    numbers: (rows) => b.ndarray(rows.map(({ x, y }) => [x, y])),
    draw: (rows) => b.chart(rows, { x: 'x', y: 'y', mark: 'point', ...TITLES }),
  },
  matrix: {
    sizes: [53, 503, 2003],
    make: (size) => b.matern().gram(noise(size, 3)),
    numbers: (matrix) => b.ndarray(matrix.data, matrix.shape),
    draw: (matrix) => b.plot(matrix, { ...TITLES, eigenvalues: false }),
  },
};

async function timeHere(folder, kind, size, ending) {
  const { make, numbers, draw } = KINDS[kind];
  const data = make(Number(size));
  const seconds = [];
  while (seconds.length < REPEATS) {
    const start = performance.now();
    await b.save(draw(data), join(folder, `own.${ending}`));
    seconds.push((performance.now() - start) / 1000);
  }
  await b.save(numbers(data), join(folder, `${kind}-${size}.npy`));
  console.log(JSON.stringify(seconds));
}

async function compare(names) {
  const { python } = await import('./python.js');
  const chosen = (all) => (all.some((name) => names.includes(name)) ? all.filter((name) => names.includes(name)) : all);
  const folder = mkdtempSync(join(tmpdir(), 'bochner-bench-'));
  function time(command, script, ...args) {
    const [first, ...later] = JSON.parse(
      execFileSync(command, [fileURLToPath(new URL(script, import.meta.url)), ...args]),
    );
    return [first, later.sort((a, b) => a - b)[later.length >> 1]].map((seconds) => Math.round(1000 * seconds));
  }
  console.log('| Figure | File | First, ms | matplotlib | Later, ms | matplotlib |\n' + '| --- '.repeat(6) + '|');
  try {
    for (const kind of chosen(Object.keys(KINDS)))
      for (const ending of chosen(['png', 'svg']))
        for (const size of KINDS[kind].sizes) {
          const own = time(process.execPath, 'figure-files.js', '--here', folder, kind, size, ending);
          const peer = time(python, 'figure-files.py', folder, kind, size, ending, REPEATS);
          const row = [`${kind}, ${size.toLocaleString('en')}`, ending, own[0], peer[0], own[1], peer[1]];
          console.log(`| ${row.join(' | ')} |`);
        }
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const [first, ...rest] = process.argv.slice(2);
await (first === '--here' ? timeHere(...rest) : compare([first, ...rest]));
