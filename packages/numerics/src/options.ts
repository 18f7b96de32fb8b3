/** What one option accepts, and its value when left out. */
export interface Rule<T> {
  expected: string;
  accepts(value: unknown): boolean;
  fallback: T;
  required?: boolean;
}

type Values<Rules> = { [Name in keyof Rules]: Rules[Name] extends Rule<infer T> ? T : never };

/** A short rendering of any value, for error messages. */
export function describe(value: unknown): string {
  if (typeof value === 'string') return `'${value}'`;
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  if (value instanceof Promise) return 'a promise (is an await missing?)';
  if (!isList(value)) return 'an object';
  return value.length > 6 ? `an array of ${value.length}` : `[${Array.from(value, describe).join(', ')}]`;
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);
}

/** Checks a caller's options against `rules` and fills in the defaults. An unknown option is an error. */
export function readOptions<Rules extends Record<string, Rule<unknown>>>(
  caller: string,
  options: unknown,
  rules: Rules,
): Values<Rules> {
  if (typeof options !== 'object' || options === null || isList(options)) {
    throw new TypeError(`${caller}: expected an object of options, got ${describe(options)}.`);
  }
  const unknown = Object.keys(options).find((name) => !Object.hasOwn(rules, name));
  if (unknown !== undefined) {
    throw new TypeError(`${caller}: unknown option '${unknown}'. The options are ${Object.keys(rules).join(', ')}.`);
  }
  const values: Record<string, unknown> = {};
  for (const [name, rule] of Object.entries(rules)) {
    const value = (options as Record<string, unknown>)[name];
    if (value === undefined ? rule.required : !rule.accepts(value)) {
      throw new RangeError(`${caller}: ${name} must be ${rule.expected}, got ${describe(value)}.`);
    }
    values[name] = value === undefined ? rule.fallback : value;
  }
  return values as Values<Rules>;
}

/** A rule whose option may be left out. `or` gives it a default, and `needed` makes it compulsory. */
export interface Optional<T> extends Rule<T | undefined> {
  or(fallback: T): Rule<T>;
  needed(): Rule<T>;
}

function satisfying<T>(expected: string, accepts: (value: unknown) => boolean): Optional<T> {
  return {
    expected,
    accepts,
    fallback: undefined,
    or: (fallback) => ({ expected, accepts, fallback }),
    needed: () => ({ expected, accepts, fallback: undefined as T, required: true }),
  };
}

function numberThat(expected: string, holds: (value: number) => boolean): Optional<number> {
  return satisfying(expected, (value) => Number.isFinite(value) && holds(value as number));
}

/** The rules that options are built from. */
export const is = {
  satisfying,
  numberThat,
  number: numberThat('a finite number', () => true),
  positive: numberThat('a positive number', (value) => value > 0),
  nonNegative: numberThat('a number of at least 0', (value) => value >= 0),
  probability: numberThat('a number between 0 and 1, such as 0.95', (value) => value > 0 && value < 1),
  seed: numberThat('a whole number', Number.isSafeInteger).or(0),
  boolean: satisfying<boolean>('true or false', (value) => typeof value === 'boolean'),
  text: satisfying<string>('a string', (value) => typeof value === 'string'),
  interval: satisfying<readonly [number, number]>(
    'a pair [low, high] with 0 ≤ low < high',
    (pair) =>
      Array.isArray(pair) &&
      pair.length === 2 &&
      pair.every((end) => typeof end === 'number') &&
      pair[0] >= 0 &&
      pair[0] < pair[1],
  ),
  function: <T>(): Optional<T> => satisfying<T>('a function', (value) => typeof value === 'function'),
  /** For a value that the caller checks itself. */
  any: <T>(expected: string): Optional<T> => satisfying<T>(expected, (value) => value !== null),
  integer: (least: number, most = Infinity): Optional<number> =>
    numberThat(
      most === Infinity ? `a whole number of at least ${least}` : `a whole number from ${least} to ${most}`,
      (value) => Number.isInteger(value) && value >= least && value <= most,
    ),
  oneOf: <T extends string>(choices: readonly T[]): Optional<T> =>
    satisfying<T>(`one of ${choices.map(describe).join(', ')}`, (value) => choices.includes(value as T)),
  listOf: <T>(item: Optional<T>): Optional<readonly T[]> =>
    satisfying(
      `a list of values, each ${item.expected}`,
      (list) => isList(list) && list.length > 0 && Array.from(list).every((value) => item.accepts(value)),
    ),
  either: <A, B>(first: Optional<A>, second: Optional<B>): Optional<A | B> =>
    satisfying(`${first.expected}, or ${second.expected}`, (value) => first.accepts(value) || second.accepts(value)),
};
