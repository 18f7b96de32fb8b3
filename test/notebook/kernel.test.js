import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, expect, test } from 'vitest';
import { KernelClient } from '../../packages/notebook/dist/run/client.js';
import { outputsOf } from '../../packages/notebook/dist/run/outputs.js';
import { temporaryFolder } from '../support/processes.js';

const kernel = await KernelClient.start(temporaryFolder());
afterAll(() => kernel.close());

const outputs = async (code) => outputsOf((await kernel.execute(code)).published);
const valueOf = async (code) =>
  (await outputs(code)).map((output) => output.data?.['text/plain'] ?? output.evalue ?? output.text).join();

test('Bochner imports from any folder, by its parts too, and keeps its types from cell to cell', async () => {
  expect(
    await outputs(
      "import { bayesianAr, sunspots, mlp, random, ndarray, initialize, trainNetwork } from 'bochner';\nconst posterior = bayesianAr(await sunspots());",
    ),
  ).toEqual([]);
  expect(await valueOf("import { periodogram } from 'bochner/spectral';\nperiodogram([1, -1, 1, -1]).power[2]")).toBe(
    '4',
  );
  expect(await outputs('const { period } = posterior.peak(); const { power } = posterior.psd();')).toEqual([]);
  expect(await valueOf('period.middle')).toContain("Property 'middle' does not exist on type 'Interval'");
  expect(await valueOf('power.push(1)')).toContain("Property 'push' does not exist on type 'Float64Array'");
  expect(await valueOf('bayesianAr([1], { ordre: 2 })')).toContain("Did you mean to write 'order'?");
});

test('variables of earlier cells work in shorthands, patterns, classes and loops', async () => {
  await outputs(
    'let total = 1; const pair = { left: 2, inner: { right: 3 } }; class Box { size = 4; grow() { return this.size + 1; } } enum Way { Up = 6 }',
  );
  expect(
    await valueOf(
      'const { left: first, inner: { right } } = pair; total += first + right; JSON.stringify({ total, way: Way.Up })',
    ),
  ).toBe(`'{"total":6,"way":6}'`);
  expect(
    await valueOf('class Big extends Box { size = 9; } for (const _ of [1, 2]) total++; [total, new Big().grow()]'),
  ).toBe('[ 8, 10 ]');
  await outputs('function area(box: { side: number }) { return box.side ** 2; }');
  expect(await valueOf('let side: number; ({ left: side } = pair); area({ side }) + area({ side: 3 })')).toBe('13');
  expect(await valueOf('({ total, pair }).nothing')).toMatch(/^1:19 - Property 'nothing'/);
});

test('completions and help know Bochner', async () => {
  const code = '/* 𝛌 */ posterior.pe';
  const { reply } = await kernel.request('complete_request', { code, cursor_pos: [...code].length });
  expect(reply).toMatchObject({ cursor_start: 18, cursor_end: 20 });
  expect(reply.matches[0]).toBe('peak');
  const help = await kernel.request('inspect_request', { code: 'bayesianAr', cursor_pos: 3, detail_level: 0 });
  expect(help.reply.data['text/plain']).toContain('weighed by their evidence');
});

test('a last line is an execute_result, and a result is its figure', async () => {
  const [{ output_type, data }] = await outputs('posterior');
  expect(output_type).toBe('execute_result');
  expect(data).toHaveProperty(['application/vnd.bochner.figure.v1+json', 'view', 'type'], 'spectrum');
  expect(await valueOf('posterior.peak()')).toMatch(/^Period +10\.\d+ years/);
});

test('an error is an error message, and the very next cell runs', async () => {
  const { reply, published } = await kernel.execute('throw new RangeError("no")');
  expect(reply).toMatchObject({ status: 'error', ename: 'RangeError', evalue: 'no', traceback: ['RangeError: no'] });
  expect(outputsOf(published)).toMatchObject([{ output_type: 'error', ename: 'RangeError' }]);
  expect(await valueOf('1 + 1')).toBe('2');
});

test.each([
  [true, 'aborted'],
  [false, 'ok'],
])('with stop_on_error %s a waiting cell is %s', async (stop_on_error, status) => {
  const code = 'await new Promise((_, reject) => setTimeout(reject, 300, new Error()))';
  const [, second] = await Promise.all([
    kernel.request('execute_request', { code, stop_on_error }),
    kernel.execute('2'),
  ]);
  expect(second.reply.status).toBe(status);
});

test('no message is lost in 200 cells or 3,000 lines', async () => {
  const numbers = Array.from({ length: 200 }, (_, index) => String(index));
  expect(await Promise.all(numbers.map(valueOf))).toEqual(numbers);
  expect((await valueOf('for (let i = 0; i < 3000; i++) console.log(i);')).trim().split('\n').map(Number)).toEqual([
    ...Array(3000).keys(),
  ]);
});

test('an error in a timer does not end the kernel', async () => {
  expect(
    await valueOf('setTimeout(() => { throw new Error("late"); }); await new Promise((done) => setTimeout(done, 50));'),
  ).toContain('Error: late');
  expect(await valueOf('posterior.kind')).toBe("'posterior'");
});

const LONG_KERNEL = 'mlp({ hiddenLayers: 9000, weightStd: Math.SQRT2 }).kernels(random().normals(4000))';

async function interrupted(code, delay) {
  const running = kernel.execute(code);
  await sleep(delay);
  await kernel.request('interrupt_request', {}, 'control');
  return running;
}

test.each([
  LONG_KERNEL,
  `await sunspots(); ${LONG_KERNEL}`,
  'trainNetwork(initialize(mlp(), { inputShape: [1] }), { x: [1], y: [1] }, { steps: 1e7, learningRate: 0.1 })',
  'while (true);',
  'await sunspots(); while (true);',
  'await new Promise((done) => setTimeout(done, 10)); while (true);',
  'await new Promise(() => {})',
])('an interrupt ends %s and keeps the variables', async (code) => {
  expect((await interrupted(code, 700)).reply).toMatchObject({ status: 'error', ename: 'Interrupted' });
  expect(
    await valueOf(
      'await new Promise((done) => setTimeout(done, 1)); mlp().ntk.gram(random().normals(900)).shape[0] + period.median',
    ),
  ).toMatch(/^910\./);
});

test('long work shows a progress bar, which is gone from the saved outputs', async () => {
  const { published } = await interrupted(LONG_KERNEL, 9000);
  expect(published.find(({ header }) => header.msg_type === 'display_data').content.data['text/plain']).toMatch(
    /^(Variances|Kernel matrix) [█░]+ \d+%/,
  );
  expect(outputsOf(published).map(({ output_type }) => output_type)).toEqual(['error']);
});
