import { expect, test } from 'vitest';
import { Declarations } from '../../packages/notebook/dist/kernel/compile/declarations.js';
import { startKernel } from '../support/kernel.js';
import { temporaryFolder } from '../support/processes.js';

const { valueOf } = await startKernel(temporaryFolder());

test('a thousand cells lose no message and leave memory flat', { timeout: 900_000 }, async () => {
  await valueOf(`import { random } from 'bochner';
    require('node:v8').setFlagsFromString('--expose-gc');
    const collect = require('node:vm').runInNewContext('gc');
    async function megabytes() {
      for (const _ of [1, 2]) await new Promise(setImmediate).then(() => collect());
      const { heapUsed, arrayBuffers } = process.memoryUsage();
      return (heapUsed + arrayBuffers) / 1e6;
    }`);
  const sizes = [];
  for (let cell = 1; cell <= 1000; cell++) {
    const large = cell % 10 === 0 ? 'const large = await random().normals(1e5);' : '';
    expect(await valueOf(`${large} const name${cell} = ${cell}; name${cell}`)).toBe(String(cell));
    if (cell === 200 || cell === 1000) sizes.push(Number(await valueOf('await megabytes()')));
  }
  // The large arrays of the cells between come to 64 MB.
  expect(sizes[1] - sizes[0]).toBeLessThan(10);
  expect(await valueOf('name1 + name1000')).toBe('1001');
});

test('the compiler is shown only the earlier declarations that a cell needs, so its time stays flat', () => {
  const declarations = new Declarations();
  declarations.add("import { A, B } from 'm'; declare const a: A, b: B; declare let c: typeof a;", new Set());
  expect(declarations.neededBy('c + 1').split('\n').filter(Boolean)).toEqual([
    'declare let c: typeof a;',
    'declare const a: A;',
    "import { A } from 'm';",
  ]);
});
