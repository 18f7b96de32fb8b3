// Checks that need no reference, so a student may read them. The first input is the variable, and the rest are parameters.
import { is, NDArray, solveOde } from '@bochner/numerics';
import { dot, eigen, range, sum, transpose, type Vector } from '../algebra.js';
import {
  type Answer,
  type Check,
  type CheckOptions,
  createCheck,
  expectedNumbers,
  type Inputs,
  isFunction,
  isSlips,
  type Slips,
} from './check.js';
import { magnitude, mapped, Mismatch, type Value } from './compare.js';
import { show } from './show.js';

const STEP = 1e-5;
const BY_DIFFERENCES = 1e-5;
const MAX_FURTHER_POINTS = 20;

/** The derivative of an array in a number. The one-sided formula, also of second order, never looks before `at`. */
function differentiate(f: (at: number) => NDArray, at: number): NDArray {
  const step = STEP * Math.max(1, Math.abs(at));
  const [here, near, far] = [0, 1, 2].map((steps) => f(at + steps * step));
  return mapped(here, (value, index) => (4 * near.data[index] - 3 * value - far.data[index]) / (2 * step));
}

/** The answer is the derivative of `of` in the first input. If `of` gives a vector, it has a row for each entry of that. */
export function isGradient<I extends Inputs>(
  answer: Answer,
  options: CheckOptions<I> & { of(inputs: I): Value; slips?: Slips<I> },
): Check {
  return createCheck(options, {
    caller: 'isGradient',
    title: 'agrees with finite differences',
    tolerance: BY_DIFFERENCES,
    rules: { of: isFunction.needed(), slips: isSlips },
    judge(trial) {
      const point = expectedNumbers(trial.variable);
      const valueAt = (moved: NDArray): NDArray => expectedNumbers(options.of(trial.varied(moved.toArray())));
      const columns = Array.from(point.data, (centre, entry) =>
        differentiate((to) => valueAt(mapped(point, (value, index) => (index === entry ? to : value))), centre),
      );
      const entries = transpose(columns.map(({ data }) => Array.from(data))).flat();
      trial.expect(trial.call(answer), new NDArray(Float64Array.from(entries), [...columns[0].shape, ...point.shape]), {
        slips: options.slips,
        scale: magnitude(valueAt(point)),
        meaning: 'by finite differences',
      });
    },
  });
}

/** `answer(x, z, …)`, a number or a matrix, is symmetric, positive semi-definite and not zero. The first input lists the points. */
export function isKernel<I extends Inputs>(answer: Answer, options: CheckOptions<I>): Check {
  return createCheck(options, {
    caller: 'isKernel',
    title: 'is symmetric and positive semi-definite',
    judge(trial) {
      const points = Array.from(trial.variable as ArrayLike<unknown>);
      const blocks = points.map((x) => points.map((z) => trial.call(answer, x, z)));
      const size = Math.sqrt(blocks[0][0].data.length);
      const odd = blocks
        .flat()
        .find(({ shape }) => shape.length > 2 || (shape[0] ?? 1) !== size || (shape[1] ?? 1) !== size);
      if (odd) throw new Mismatch(`expected  a number, or a square matrix of one size\ngot       ${show(odd)}`);
      const gram = blocks.flatMap((row) =>
        range(size).map((i) => row.flatMap(({ data }) => Array.from(data.subarray(i * size, (i + 1) * size)))),
      );
      const largest = Math.max(...blocks.flat().map(magnitude));
      if (largest === 0) throw new Mismatch('got       zero for every pair of points');
      gram.forEach((row, i) =>
        row.forEach((entry, j) => {
          if (Math.abs(entry - gram[j][i]) <= trial.tolerance * largest) return;
          const [a, b] = [Math.floor(i / size), Math.floor(j / size)];
          throw new Mismatch(
            `expected  K(z, x) = K(x, z)${size > 1 ? 'ᵀ' : ''}, for x = ${show(points[a])} and z = ${show(points[b])}\n` +
              `got       K(x, z) = ${show(blocks[a][b])} and K(z, x) = ${show(blocks[b][a])}`,
          );
        }),
      );
      const { values } = eigen(gram.map((row, i) => row.map((entry, j) => (entry + gram[j][i]) / 2)));
      const lowest = values.at(-1)!;
      if (lowest >= -trial.tolerance * largest) return;
      throw new Mismatch(
        `expected  no negative eigenvalue in the Gram matrix\ngot       ${show(lowest)}` +
          (values[0] <= trial.tolerance * largest ? '\nhint      The sign is wrong.' : ''),
      );
    },
  });
}

/** The answer, as a function f of its first input, is not zero and has `operator(f) = eigenvalue · f`. Any multiple passes. */
export function isEigenfunction<I extends Inputs>(
  answer: Answer,
  options: CheckOptions<I> & {
    /** The value, at the first input, of the operator applied to f. */
    operator(f: (x: number | Vector) => number, inputs: I): number;
    eigenvalue(inputs: I): number;
  },
): Check {
  return createCheck(options, {
    caller: 'isEigenfunction',
    title: 'is an eigenfunction',
    rules: { operator: isFunction.needed(), eigenvalue: isFunction.needed() },
    judge(trial) {
      // Each value is asked for once, so that the answer is one function whatever it remembers.
      const known = new Map<string, { x: unknown; value: number }>();
      function f(x: unknown): number {
        const key = JSON.stringify(x);
        if (known.has(key)) return known.get(key)!.value;
        const answered = trial.call(answer, x);
        if (answered.data.length > 1) throw new Mismatch(`expected  one number\ngot       ${show(answered)}`);
        known.set(key, { x, value: answered.data[0] });
        return answered.data[0];
      }
      const eigenvalue = options.eigenvalue(trial.inputs);
      function requireAt(x: unknown): void {
        const [here, image] = [f(x), options.operator(f, trial.varied(x))];
        const largest = [...known.values()].reduce((most, { value }) => Math.max(most, Math.abs(value)), 0);
        if (largest === 0) throw new Mismatch('got       zero everywhere, which is no eigenfunction');
        if (Math.abs(image - eigenvalue * here) <= trial.tolerance * largest * (Math.abs(eigenvalue) || 1)) return;
        throw new Mismatch(
          `expected  L[f] = ${show(eigenvalue)} · f = ${show(eigenvalue * here)}, at ${show(x)}\n` +
            `got       L[f] = ${show(image)}, which is ${show(image / here)} · f`,
        );
      }
      requireAt(trial.variable);
      // The equation must also hold where the operator has looked.
      for (const { x } of [...known.values()].slice(1, MAX_FURTHER_POINTS)) requireAt(x);
    },
  });
}

/** The answer, as a function y of its first input t ≥ 0, has y(0) = `start` and y′ = `slope(y)`. */
export function solves<I extends Inputs, State extends number | Vector>(
  answer: Answer,
  options: CheckOptions<I> & { start(inputs: I): State; slope(state: State, inputs: I): Value },
): Check {
  return createCheck(options, {
    caller: 'solves',
    title: 'solves the differential equation',
    tolerance: BY_DIFFERENCES,
    rules: { start: isFunction.needed(), slope: isFunction.needed() },
    judge(trial) {
      const start = expectedNumbers(options.start(trial.inputs));
      const at = (time: number): NDArray => trial.call(answer, time);
      trial.expect(at(0), start, { meaning: 'the value at time 0' });
      const time = trial.variable as number;
      const slopeAt = (state: Float64Array): NDArray =>
        expectedNumbers(options.slope(new NDArray(state, start.shape).toArray<State>(), trial.inputs));
      const reached = at(time);
      const scale = Math.max(magnitude(start), magnitude(reached));
      trial.expect(differentiate(at, time), slopeAt(reached.data), {
        scale,
        meaning: 'the derivative in time that the equation asks for',
      });
      // An answer that jumps to another solution has the right slope too.
      const unit = scale || 1;
      const { data } = solveOde(
        (_, state, slope) => slope.set(slopeAt(state.map((value) => value * unit)).data.map((value) => value / unit)),
        start.data.map((value) => value / unit),
        { times: [time], tolerance: 1e-11 },
      );
      trial.expect(
        reached,
        new NDArray(
          data.map((value) => value * unit),
          start.shape,
        ),
        { scale, meaning: 'by following the equation from the start' },
      );
    },
  });
}

const isSizes = is.satisfying(
  'two or more different positive numbers',
  (list) => is.listOf(is.positive).accepts(list) && new Set(list as Vector).size > 1,
);

/** `error` goes as the power `order` of the size, by a line through the logarithms. The tolerance, by default 0.15, is on the order. */
export function converges<I extends Inputs>(
  options: Partial<CheckOptions<I>> & {
    error(size: number, inputs: I): number;
    sizes: readonly number[];
    order: number;
  },
): Check {
  return createCheck(
    { inputs: () => ({}) as I, trials: options?.inputs ? 3 : 1, ...options },
    {
      caller: 'converges',
      title: `converges with the order ${options?.order}`,
      tolerance: 0.15,
      rules: { error: isFunction.needed(), sizes: isSizes.needed(), order: is.number.needed() },
      judge({ inputs, tolerance }) {
        const errors = options.sizes.map((size) => options.error(size, inputs));
        const [logSizes, logErrors] = [options.sizes, errors].map((list) =>
          list.map((value) => Math.log(Math.abs(value))),
        );
        const centred = logSizes.map((value) => value - sum(logSizes) / logSizes.length);
        const order = dot(centred, logErrors) / dot(centred, centred);
        if (Math.abs(order - options.order) <= tolerance) return;
        throw new Mismatch(
          `expected  errors in proportion to size^${options.order}, at the sizes ${show(options.sizes)}\n` +
            `got       ${show(errors)}${Number.isFinite(order) ? `, which go as size^${order.toFixed(2)}` : ''}`,
        );
      },
    },
  );
}

/** Any other property. `claim` gives true, or else false or a text that says what is wrong. */
export function holds<I extends Inputs>(
  options: Omit<CheckOptions<I>, 'tolerance'> & { title: string; claim(inputs: I): boolean | string },
): Check {
  return createCheck(options, {
    caller: 'holds',
    title: 'holds',
    rules: { claim: isFunction.needed() },
    judge({ inputs }) {
      const verdict = options.claim(inputs);
      if (verdict !== true)
        throw new Mismatch(typeof verdict === 'string' ? `hint      ${verdict}` : 'This is not so here.');
    },
  });
}
