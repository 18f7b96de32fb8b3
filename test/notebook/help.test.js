import { expect, test } from 'vitest';
import { startKernel } from '../support/kernel.js';
import { temporaryFolder } from '../support/processes.js';

const { kernel } = await startKernel(temporaryFolder());
await kernel.execute(
  "import { bayesianAr, mlp, welch } from 'bochner'; const fit = bayesianAr([1, 3, 2, 5], { order: 1 });",
);

test.each([
  ['bayesianAr|', /weighed by their evidence[^]*Options:[^]*\n {2}order: number\n +The number of lags/],
  ['bayesianAr(|', /The posterior of the autoregression/],
  ['bayesianAr([1, 2], |)', /The posterior of the autoregression/],
  ['bayesianAr([1, 2], { |', /The posterior of the autoregression/],
  ['bayesianAr(welch([1, 2]).power, |', /The posterior of the autoregression/],
  ['bayesianAr(welch(|).power)', /Welch/],
  ['/* 𝛌 */ fit.peak(|)', /The highest peak[^]*period/],
  ['mlp({ weight|Std: 1 })', /σ_w/],
  ['Math.hypot(|', /square root of the sum of squares/],
  ['process.cwd(|', /current working\s+directory/],
  ['mlp(); |', /^$/],
])('Shift-Tab at %s', async (marked, expected) => {
  const { reply } = await kernel.request('inspect_request', {
    code: marked.replace('|', ''),
    cursor_pos: [...marked].indexOf('|'),
    detail_level: 0,
  });
  expect(reply.data['text/plain'] ?? '').toMatch(expected);
});
