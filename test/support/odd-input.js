// Whatever the data, a function gives numbers or an error of its own: never NaN, and never a fault from deep inside.
import * as b from 'bochner';
import { expect, test } from 'vitest';

export const good = Array.from(b.arma({ ar: [0.7] }).simulate({ length: 64, seed: 1 }).values);
export const SERIES = {
  empty: [],
  'one point': [1],
  constant: good.map(() => 3),
  zeros: good.map(() => 0),
  'all NaN': good.map(() => NaN),
  infinite: good.with(5, Infinity),
  huge: good.map((value) => 1e200 * value),
  tiny: good.map((value) => 1e-200 * value),
  ragged: [[1, 2], [3]],
  text: good.map(String),
  nothing: undefined,
  'a promise': Promise.resolve(good),
};

export const rows = Array.from({ length: 12 }, (_, row) => good.slice(2 * row, 2 * row + 2));
const mapped = (change) => rows.map((row) => row.map(change));
export const EXAMPLES = {
  empty: [],
  'no features': rows.map(() => []),
  'one point': [rows[0]],
  constant: mapped(() => 3),
  zeros: mapped(() => 0),
  NaN: rows.with(2, [1, NaN]),
  infinite: rows.with(2, [1, -Infinity]),
  huge: mapped((value) => 1e200 * value),
  large: mapped((value) => 1e30 * value),
  tiny: mapped((value) => 1e-200 * value),
  ragged: rows.with(2, [1]),
  'too deep': rows.map((row) => [[row]]),
  nothing: undefined,
};

export const ENGINE_FAULT =
  /Cannot read prop|is not a function|is not iterable|Invalid (typed )?array length|out of bounds|unreachable|call stack|do not fit together|(?<!with )NaN|Cannot destructure/;

function holdsNaN(value) {
  if (typeof value === 'string') return value.includes('NaN');
  return typeof value === 'object' && value !== null ? Object.values(value).some(holdsNaN) : Number.isNaN(value);
}

function faultsOf(call, inputs) {
  return Object.entries(inputs).flatMap(([name, input]) => {
    try {
      return holdsNaN(call(input)) ? [`${name}: NaN`] : [];
    } catch ({ message }) {
      return ENGINE_FAULT.test(name.includes('NaN') ? message.replace('NaN', '') : message)
        ? [`${name}: ${message}`]
        : [];
    }
  });
}

/** One test for each of `calls`: it works on `usual`, and has no fault on any of `inputs`. */
export function testOddInput(calls, usual, inputs) {
  test.each(Object.entries(calls))('%s', (_, call) => {
    expect(holdsNaN(call(usual))).toBe(false);
    expect(faultsOf(call, inputs)).toEqual([]);
  });
}
