// Times one case in a process of its own, by the same rule as peers.py: node measure.js CASE FOLDER SHAPES
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ndarray } from 'bochner';
import { CASES } from './cases.js';

const [name, folder, shapes] = process.argv.slice(2);

function read(input, shape) {
  const { buffer, byteOffset, length } = readFileSync(join(folder, `${input}.f64`));
  return ndarray(new Float64Array(buffer, byteOffset, length / 8), shape);
}

const run = CASES[name].prepare(
  Object.fromEntries(Object.entries(JSON.parse(shapes)).map(([input, shape]) => [input, read(input, shape)])),
);
const seconds = [];
let value;
for (let total = 0; seconds.length < 2 || (seconds.length < 6 && total < 8); total += seconds.at(-1)) {
  const start = performance.now();
  value = run();
  seconds.push((performance.now() - start) / 1000);
}
const warm = seconds.slice(1).sort((a, b) => a - b);
const median = (warm[(warm.length - 1) >> 1] + warm[warm.length >> 1]) / 2;
console.log(
  JSON.stringify({
    value,
    firstSeconds: seconds[0],
    seconds: median,
    megabytes: (process.resourceUsage().maxRSS * 1024) / 1e6,
  }),
);
