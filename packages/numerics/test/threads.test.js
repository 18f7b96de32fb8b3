import {
  allocateShared,
  Interrupted,
  repeatedTiles,
  runTiles,
  setProgressDisplay,
  watchInterruptFlag,
  withProgress,
} from '@bochner/numerics';
import { expect, test, vi } from 'vitest';
import { evaluate } from '../../../test/support/processes.js';
import { pause, probe } from './tasks.js';

process.env.BOCHNER_THREADS = '2';

function runProbe(fault, task = probe, threads = allocateShared(40)) {
  const joined = new Int32Array(new SharedArrayBuffer(4));
  runTiles(
    { ...task, module: new URL('tasks.js', import.meta.url).href },
    { threads, joined, fault },
    { label: 'Probe', tiles: threads.length, nanoseconds: 1e9 },
  );
  return new Set(threads);
}

test('every tile runs once, on one of two threads', () => {
  const threads = runProbe();
  expect(threads.size).toBe(2);
  expect(threads.has(0)).toBe(false);
});

test.each([
  ['throw', 'a tile went wrong'],
  ['exit', 'a worker thread died'],
])('a worker that does %s gives an error, and the next job works', (fault, message) => {
  expect(() => runProbe(fault)).toThrow(message);
  expect(runProbe().size).toBe(2);
});

test('an interrupt stops the workers too', () => {
  const flag = new Int32Array(1);
  watchInterruptFlag(flag);
  const threads = allocateShared(5000);
  const run = (input, tile) => (probe.run(input, tile), (flag[0] = 1));
  expect(() => runProbe(undefined, { ...probe, run }, threads)).toThrow(Interrupted);
  flag[0] = 0;
  pause(100);
  const done = threads.filter(Boolean).length;
  pause(100);
  expect(threads.filter(Boolean).length).toBe(done);
  expect(done).toBeLessThan(5000);
});

test('repeated work runs every tile once a round, also after pauses and a failure', () => {
  const [threads, joined] = [allocateShared(2), new Int32Array(new SharedArrayBuffer(4))];
  const task = { ...probe, module: new URL('tasks.js', import.meta.url).href };
  const work = { label: 'Probe', length: 64, nanoseconds: 1e9, changing: [threads] };
  expect(repeatedTiles(task, { threads, joined, fault: 'throw' }, work)).toThrow('a tile went wrong');
  const round = repeatedTiles(task, { threads, joined }, work);
  for (let index = 0; index < 30; index++) {
    pause(index % 3);
    [threads, joined].forEach((array) => array.fill(0));
    round();
    expect([...threads].filter((thread) => thread > 0)).toHaveLength(2);
  }
});

test('training and flows give the same values on any threads', async () => {
  const script = `
    import { initialize, kernelFlow, mlp, ndarray, random, trainNetwork } from 'bochner';
    const x = ndarray(random(1).normals(301 * 37), [301, 37]);
    const data = { x, y: Array.from({ length: 301 }, (_, i) => [0, 1, 2].map((k) => Number(i % 3 === k))) };
    const net = mlp({ hiddenLayers: 2, activation: 'erf', biasStd: 0.1, outputs: 3 });
    const start = initialize(net, { inputShape: [37], width: 203 });
    const ways = [{ steps: 150 }, { momentum: 0.5 }, { optimizer: 'adam' }, { batchSize: 64 }];
    const runs = ways.map((way) => trainNetwork(start, data, { loss: 'crossEntropy', steps: 40, ...way }));
    const flow = kernelFlow(net.ntk, data, { loss: 'crossEntropy', discrete: true, momentum: 0.5, times: [10, 500] });
    console.log(JSON.stringify([flow.trainLoss, ...runs.flatMap((run) => [run.trainLoss, run.parameterDistance])].flatMap((curve) => [...curve])));`;
  const expected = await evaluate(script, { env: { BOCHNER_THREADS: '1' } });
  expect(await evaluate(script, { env: { BOCHNER_THREADS: '3' } })).toAgreeWith(expected, 1e-10);
});

test('progress shows only after a second, and only for the outermost work', () => {
  const lines = [];
  setProgressDisplay({ show: (line) => lines.push(line), clear: () => lines.push('cleared') });
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  withProgress('Outer', (report) => {
    report(0.5);
    clock.mockReturnValue(2000);
    withProgress('Inner', (inner) => inner(0.9));
  });
  clock.mockRestore();
  expect(lines).toEqual([expect.stringMatching(/^Outer █{12}░{12} 50%, 2 s left$/), 'cleared']);
});

test('a script exits by itself, with the same values on any threads and back end', async () => {
  const script = `
    import { bayesianAr, mlp, ndarray, random } from 'bochner';
    const { ntk } = mlp({ hiddenLayers: 4 }).kernels(ndarray(random(1).normals(1500 * 30), [1500, 30]));
    const { upper } = bayesianAr(random(2).normals(500)).psd({ points: 4000 });
    console.log(JSON.stringify([[...ntk.data.filter((_, index) => index % 997 === 0)], [...upper]]));`;
  const expected = await evaluate(script, { env: { BOCHNER_THREADS: '1' } });
  expect(await evaluate(script, { env: { BOCHNER_THREADS: '3' } })).toAgreeWith(expected, 1e-12);
  expect(await evaluate(script, { env: { BOCHNER_BLAS: 'none' } })).toAgreeWith(expected, 1e-10);
  await expect(evaluate(script, { env: { BOCHNER_BLAS: '/no/such.so' } })).rejects.toThrow('BOCHNER_BLAS must be');
  await expect(evaluate(script, { env: { BOCHNER_THREADS: 'many' } })).rejects.toThrow('BOCHNER_THREADS must be');
});
