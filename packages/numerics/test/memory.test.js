import { expect, test } from 'vitest';
import { fixture } from '../../../test/support/files.js';
import { evaluate, run } from '../../../test/support/processes.js';

test('no buffer is detached, which would slow every typed array of the thread', async () => {
  const source = `import { matern, mlp, periodogram, random, readSeries, sunspots } from 'bochner';
    await sunspots();
    await readSeries(${JSON.stringify(fixture('tide-snappy.parquet'))});
    for (const size of [10, 100, 700]) {
      matern().gram(random().normals(size));
      mlp().kernels(random().normals(size));
      periodogram(random().normals(100 * size + 1));
    }
    const memory = new WebAssembly.Memory({ initial: 1 });
    // Newer engines make an exception for a buffer with a single view.
    globalThis.views = [new Uint8Array(memory.buffer), new Uint8Array(memory.buffer)];
    process.stdout.write('Now on purpose: ', () => memory.grow(1));`;
  const { stdout } = await run(process.execPath, [
    '--trace-protector-invalidation',
    '--input-type=module',
    '-e',
    source,
  ]);
  const [before, after] = stdout.split('Now on purpose');
  expect(before).not.toContain('ArrayBufferDetaching');
  expect(after).toContain('ArrayBufferDetaching');
});

test('results that are dropped do not pile up, whether young or old', async () => {
  const most = await evaluate(`import { linear, random } from 'bochner';
    const x = random().normals(1000);
    const recent = [];
    let most = 0;
    for (let call = 0; call < 160; call++) {
      recent[call < 80 ? 0 : call % 10] = linear().gram(x);
      most = Math.max(most, process.memoryUsage().arrayBuffers);
    }
    console.log(most);`);
  // Of the 1,280 MB that are made, 80 are in use at a time.
  expect(most).toBeLessThan(500e6);
});

test('the plans of many long transforms do not pile up in one loop', async () => {
  const most = await evaluate(`import { realFft } from '@bochner/numerics';
    let most = 0;
    for (let call = 0; call < 100; call++) {
      realFft(new Float64Array(100_001 + 2 * call));
      most = Math.max(most, process.memoryUsage().external);
    }
    console.log(most);`);
  // Together they take 1,000 MB.
  expect(most).toBeLessThan(500e6);
});
