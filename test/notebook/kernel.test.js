import { expect, test } from 'vitest';
import { outputsOf } from '../../packages/notebook/dist/run/outputs.js';
import { startKernel } from '../support/kernel.js';
import { temporaryFolder } from '../support/processes.js';

const { kernel, outputs, valueOf, interruptAt } = await startKernel(temporaryFolder());

test("Node's types come when a cell first needs them, and earlier variables keep theirs", async () => {
  expect(await valueOf('const [say, screen] = [console.log, console]; say(1)')).toBe('1\n');
  expect(await valueOf("import { basename } from 'node:path'; screen.info(basename('/a/b'))")).toBe('b\n');
  expect(await valueOf('process.pid.length')).toContain("Property 'length' does not exist on type 'number'");
});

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

test('so do the types of the libraries that it uses', async () => {
  expect(await outputs('const matrix = ndarray([1, 2], [1, 2]).toMatrix();')).toEqual([]);
  expect(await valueOf('matrix.rank')).toContain("Property 'rank' does not exist on type 'Matrix'");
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

test('all cells share one variable, which the functions of its own cell see too', async () => {
  await outputs('let count = 0, [low, high] = [1, 2]; function tick() { return ++count; }');
  expect(await valueOf('count = 10; [tick(), count, low + high]')).toBe('[ 11, 11, 3 ]');
});

test('a cell that fails keeps what it had declared by then, and the rest stays as it was', async () => {
  await outputs("const early = 1, same = 1; let late = 'old'; const later = 'old'; type Kept = number;");
  await outputs("const early = 'new'; JSON.parse('{'); let late = 2; const later = 2, never = 2;");
  expect(await valueOf('[early.length, late.length, later.length, (same as Kept).toFixed()]')).toBe("[ 3, 3, 3, '1' ]");
  expect(await valueOf('never')).toMatch(/^1:1 - /);
});

test.each([
  ['[3, 1, 2].toSorted().with(0, 7).findLast((value) => value > 2)', '3'],
  ['for await (const value of [Promise.resolve(4)]) console.log(value)', '4\n'],
  ['export function pasted() { return 5; }\npasted()', '5'],
  ["import path, * as all from 'node:path'; import { type ParsedPath, sep as slash } from 'node:path';", ''],
  ['[path.sep === slash, (all.parse("a.b") as ParsedPath).ext]', "[ true, '.b' ]"],
  ['null', 'null'],
  ["for (const byte of Buffer.from('€')) process.stdout.write(Uint8Array.of(byte));", '€'],
  [
    "import { display } from 'tslab'; display.raw('application/json', 1n as any)",
    'Do not know how to serialize a BigInt',
  ],
])('%s', async (code, shown) => {
  expect(await valueOf(code)).toBe(shown);
});

test('completions and help know Bochner', async () => {
  const code = '/* 𝛌 */ posterior.pe';
  const { reply } = await kernel.request('complete_request', { code, cursor_pos: [...code].length });
  expect(reply).toMatchObject({ cursor_start: 18, cursor_end: 20 });
  expect(reply.matches[0]).toBe('peak');
  const help = await kernel.request('inspect_request', { code: 'bayesianAr', cursor_pos: 3, detail_level: 0 });
  expect(help.reply.data['text/plain']).toContain('weighed by their evidence');
});

test.each([
  ['const a = 1', 'complete'],
  ['function f() {', 'incomplete'],
  ['const = = 3', 'invalid'],
])('a console learns that %s is %s', async (code, status) => {
  expect((await kernel.request('is_complete_request', { code })).reply.status).toBe(status);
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

test('no line of 3,000 is lost', async () => {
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

test.each([
  LONG_KERNEL,
  `await sunspots(); ${LONG_KERNEL}`,
  'trainNetwork(initialize(mlp(), { inputShape: [1] }), { x: [1], y: [1] }, { steps: 1e7, learningRate: 0.1 })',
  'while (true);',
  'await sunspots(); while (true);',
  'await new Promise((done) => setTimeout(done, 10)); while (true);',
  'await new Promise(() => {})',
  'for (let line = 0; ; line++) console.log(line);',
  "({ [Symbol.for('nodejs.util.inspect.custom')]() { while (true); } })",
])('an interrupt ends %s and keeps the variables', async (code) => {
  expect((await interruptAt('stream', `console.log('begun'); ${code}`)).reply).toMatchObject({
    status: 'error',
    ename: 'Interrupted',
  });
  expect(
    await valueOf(
      'await new Promise((done) => setTimeout(done, 1)); mlp().ntk.gram(random().normals(900)).shape[0] + period.median',
    ),
  ).toMatch(/^910\./);
});

test('code that was waiting during an interrupt does not go on', async () => {
  await outputs('let release = () => {}; let wentOn = false;');
  await interruptAt(
    'stream',
    'async function wait() { await new Promise<void>((done) => (release = done)); wentOn = true; }\nconsole.log(); await wait();',
  );
  expect(await valueOf('release(); await new Promise(setImmediate); wentOn')).toBe('false');
});

test('an interrupt ends a loop that an earlier cell left in a timer', async () => {
  await outputs('setTimeout(() => { while (true); }); void 0');
  const waiting = kernel.execute('await new Promise(() => {})');
  await kernel.request('interrupt_request', {});
  expect((await waiting).reply.ename).toBe('Interrupted');
  expect(await valueOf('posterior.kind')).toBe("'posterior'");
});

test('an interrupt ends a loop while an earlier cell keeps polling', async () => {
  await outputs('let polling = true; function poll() { if (polling) setImmediate(poll); } poll()');
  expect((await interruptAt('stream', 'console.log(); while (true);')).reply.ename).toBe('Interrupted');
  expect(await valueOf('polling = false')).toBe('false');
});

test('an interrupt lets a library finish loading, since half of one would stay broken', async () => {
  await outputs(`const fs = require('node:fs'); fs.mkdirSync('node_modules');
    fs.writeFileSync('node_modules/slow.js', 'console.log(); for (const end = Date.now() + 900; Date.now() < end; ); exports.isWhole = true;');`);
  await interruptAt('stream', "require('slow'); while (true);");
  expect(await valueOf("require('slow').isWhole")).toBe('true');
});

test('long work shows a progress bar, which is gone from the saved outputs', async () => {
  const { published } = await interruptAt('display_data', LONG_KERNEL);
  expect(published.find(({ header }) => header.msg_type === 'display_data').content.data['text/plain']).toMatch(
    /^(Variances|Kernel matrix) [█░]+ \d+%/,
  );
  expect(outputsOf(published).map(({ output_type }) => output_type)).toEqual(['error']);
});
