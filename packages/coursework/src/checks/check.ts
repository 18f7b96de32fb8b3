// What all checks share: their options, their trials, and the form of their feedback.
import { describe, is, type NDArray, readOptions, type Rule } from '@bochner/numerics';
import { agree, magnitude, Mismatch, requireNumbers, toNumbers, usualSlip, type Value } from './compare.js';
import type { Draw } from './draw.js';
import { show } from './show.js';

/** One thing that must be true of an answer. `check` and `mark` run it. */
export interface Check {
  title: string;
  weight: number;
  /** Nothing if it is true, and otherwise the feedback. */
  run(draw: Draw): string | undefined;
}

/** A student's function. */
export type Answer = (...args: never[]) => unknown;

/** The arguments of one call, by name and in order. */
export type Inputs = Record<string, unknown>;

/** Hints, each with the wrong value that earns it. */
export type Slips<I> = Record<string, (inputs: I) => Value>;

/** What every check takes. */
export interface CheckOptions<I> {
  /** Gives the arguments of one call, by name and in order. */
  inputs(draw: Draw): I;
  /** What the feedback calls the check. */
  title?: string;
  /** Its share of the cell's points, against the other checks of `mark`. Default 1. */
  weight?: number;
  /** How many inputs are drawn. All must pass. Default 10. */
  trials?: number;
  /** Relative to the largest expected entry. Default 10⁻⁶, or 10⁻⁵ against finite differences. */
  tolerance?: number;
}

export const isFunction = is.function();
export const isSlips = is.satisfying(
  'an object of hints, each with a function that gives the wrong value',
  (slips) => typeof slips === 'object' && Object.values(slips ?? [0]).every((slip) => typeof slip === 'function'),
);

/** The values that are near zero by chance are judged on the scale of the check's other trials. */
const SCALE_FLOOR = 1e-3;

function copy(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(copy);
  if (ArrayBuffer.isView(value)) return structuredClone(value);
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, copy(field)]));
}

/** One call's inputs, and the ways to judge what an answer does with them. */
export class Trial<I extends Inputs> {
  constructor(
    readonly inputs: I,
    readonly tolerance: number,
  ) {}

  /** The first input, which a property varies while the others stay. */
  get variable(): unknown {
    return Object.values(this.inputs)[0];
  }

  /** The inputs with another value of the first. */
  varied(value: unknown): I {
    return { ...this.inputs, [Object.keys(this.inputs)[0]]: value };
  }

  /** Calls the answer on copies, which it may change. `leading` takes the place of the first input. */
  call(answer: Answer, ...leading: unknown[]): NDArray {
    if (typeof answer !== 'function') throw new Mismatch(`got       ${show(answer)} in place of a function`);
    const values = Object.values(this.inputs);
    const args = leading.length > 0 ? [...leading, ...values.slice(1)] : values;
    return requireNumbers(answer(...(copy(args) as never[])));
  }

  expect(got: NDArray, expected: unknown, { slips = {}, scale = 0, meaning = '' }: Expectation<I> = {}): void {
    const wanted = expectedNumbers(expected);
    if (agree(got, wanted, this.tolerance * (Math.max(magnitude(wanted), SCALE_FLOOR * scale) || 1))) return;
    const known = Object.keys(slips).find((hint) => {
      const wrong = toNumbers(slips[hint](this.inputs));
      return wrong && agree(got, wrong, this.tolerance * magnitude(wrong));
    });
    const hint = known ?? usualSlip(got, wanted, this.inputs);
    const lines = [`expected  ${show(wanted)}${meaning && `, ${meaning}`}`, `got       ${show(got)}`];
    throw new Mismatch([...lines, ...(hint ? [`hint      ${hint}`] : [])].join('\n'));
  }
}

interface Expectation<I> {
  slips?: Slips<I>;
  scale?: number;
  /** Where the expected value comes from. */
  meaning?: string;
}

export function expectedNumbers(expected: unknown): NDArray {
  const numbers = toNumbers(expected);
  if (numbers?.data.every(Number.isFinite)) return numbers;
  throw new Error(`The test is at fault, since it expects ${show(expected)}. Tell your instructor.`);
}

function feedbackOf(error: unknown): string {
  if (error instanceof Mismatch) return error.message;
  return `error     ${error instanceof Error ? error.message : show(error)}`;
}

export interface Kind<I extends Inputs> {
  caller: string;
  title: string;
  tolerance?: number;
  /** The options besides those of every check. */
  rules?: Record<string, Rule<unknown>>;
  /** Throws if the trial fails. */
  judge(trial: Trial<I>, all: I[]): void;
}

export function createCheck<I extends Inputs>(options: CheckOptions<I>, kind: Kind<I>): Check {
  const { title, weight, trials, tolerance } = readOptions(kind.caller, options, {
    ...kind.rules,
    inputs: isFunction.needed(),
    title: is.text.or(kind.title),
    weight: is.positive.or(1),
    trials: is.integer(1, 100_000).or(10),
    tolerance: is.positive.or(kind.tolerance ?? 1e-6),
  });
  function run(draw: Draw): string | undefined {
    const all = Array.from({ length: trials }, () => options.inputs(draw));
    for (const inputs of all) {
      if (inputs?.constructor !== Object)
        throw new TypeError(
          `${kind.caller}: inputs must give the arguments by name, as in { x }, got ${describe(inputs)}.`,
        );
      try {
        kind.judge(new Trial(inputs, tolerance), all);
      } catch (error) {
        const given = Object.entries(inputs).map(
          ([name, value], index) => `${index === 0 ? 'input' : '     '}     ${name} = ${show(value)}`,
        );
        return [...given, feedbackOf(error)].join('\n');
      }
    }
    return undefined;
  }
  return { title, weight, run };
}
