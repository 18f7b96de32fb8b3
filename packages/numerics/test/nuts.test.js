import { maximize, nuts } from '@bochner/numerics';
import { expect, test } from 'vitest';

test('NUTS adapts to a correlated, badly scaled and heavy-shouldered density', () => {
  // x is logistic with scale 100, and y given x is normal about x/100 with deviation 0.01. The start is far from the mode.
  const { draws, diagnostics, warnings } = nuts(
    ([x, y], gradient) => {
      const z = (y - x / 100) / 0.01;
      gradient.set([z - Math.tanh(x / 200) / 100, -100 * z]);
      return -2 * Math.log(Math.cosh(x / 200)) - (z * z) / 2;
    },
    { initial: [300, 3], names: ['x', 'y'], draws: 20_000 },
  );
  const xs = draws
    .toArray()
    .flat()
    .map(([x]) => x);
  const [{ mcseMean, mcseSd }] = diagnostics.parameters;
  expect(Math.abs(xs.reduce((a, b) => a + b) / xs.length)).toBeLessThan(5 * mcseMean);
  expect(
    Math.abs(Math.sqrt(xs.reduce((total, x) => total + x * x, 0) / xs.length) - (100 * Math.PI) / Math.sqrt(3)),
  ).toBeLessThan(5 * mcseSd);
  expect(diagnostics.minEssBulk).toBeGreaterThan(3000);
  expect(warnings).toEqual([]);
});

test('a funnel diverges, and the run says so', () => {
  function funnel([v, ...rest], gradient) {
    const squares = rest.reduce((total, x) => total + x * x, 0) * Math.exp(-v);
    gradient.set([squares / 2 - v / 9 - rest.length / 2, ...rest.map((x) => -x * Math.exp(-v))]);
    return -(v * v) / 18 - (rest.length * v) / 2 - squares / 2;
  }
  const { diagnostics, warnings } = nuts(funnel, { initial: [0, 0, 0, 0], targetAcceptance: 0.5 });
  expect(diagnostics.divergences).toBeGreaterThan(0);
  expect(warnings.join()).toMatch(/diverged/);
});

test('a density that is nowhere finite is an error', () => {
  expect(() => nuts(() => NaN, { initial: [0] })).toThrow('cannot start');
});

test("L-BFGS climbs Rosenbrock's ridge", () => {
  const { position, converged } = maximize(
    ([x, y], gradient) => {
      gradient.set([2 * (1 - x) + 400 * x * (y - x * x), -200 * (y - x * x)]);
      return -((1 - x) ** 2) - 100 * (y - x * x) ** 2;
    },
    Float64Array.of(-1.2, 1),
    { tolerance: 1e-14 },
  );
  expect(converged).toBe(true);
  expect(position).toAgreeWith([1, 1], 1e-5);
});
