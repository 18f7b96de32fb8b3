// Checks against known values.
import { describe } from '@bochner/numerics';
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
import { magnitude, type Value } from './compare.js';

/** The answer gives what `expected` gives, on random inputs. */
export function matches<I extends Inputs>(
  answer: Answer,
  options: CheckOptions<I> & { expected(inputs: I): Value; slips?: Slips<I> },
): Check {
  const known = new WeakMap<I[], { values: unknown[]; scale: number }>();
  function reference(all: I[]): { values: unknown[]; scale: number } {
    const values = all.map((inputs) => expectedNumbers(options.expected(inputs)));
    return known.set(all, { values, scale: Math.max(...values.map(magnitude)) }).get(all)!;
  }
  return createCheck(options, {
    caller: 'matches',
    title: 'is right on random inputs',
    rules: { expected: isFunction.needed(), slips: isSlips },
    judge(trial, all) {
      const { values, scale } = known.get(all) ?? reference(all);
      trial.expect(trial.call(answer), values[all.indexOf(trial.inputs)], { slips: options.slips, scale });
    },
  });
}

/** The answer gives these values. Each example is a pair of the inputs by name and the value, to six digits or more. */
export function examples(
  answer: Answer,
  pairs: readonly (readonly [Inputs, Value])[],
  options: Pick<CheckOptions<Inputs>, 'title' | 'weight' | 'tolerance'> = {},
): Check {
  if (!Array.isArray(pairs) || pairs.length === 0 || !pairs.every((pair) => pair?.length === 2))
    throw new TypeError(`examples: expected a list of pairs such as [{ x: 2 }, 4], got ${describe(pairs)}.`);
  let next = 0;
  return createCheck(
    { ...options, trials: pairs.length, inputs: () => pairs[next++ % pairs.length][0] },
    {
      caller: 'examples',
      title: `gives the worked example${pairs.length > 1 ? 's' : ''}`,
      tolerance: 1e-5,
      judge: (trial, all) => trial.expect(trial.call(answer), pairs[all.indexOf(trial.inputs)][1]),
    },
  );
}
