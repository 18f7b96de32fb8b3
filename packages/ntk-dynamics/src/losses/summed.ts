import type { Loss } from './loss.js';

type Formula = (output: number, target: number) => number;

/** Evaluates a loss that is a sum over single outputs. */
export function summed(value: Formula, slope: Formula): Loss['evaluate'] {
  return (z, { data: y, rows, columns }, gradient) => {
    let total = 0;
    for (let i = 0; i < rows * columns; i++) {
      total += value(z[i], y[i]);
      if (gradient) gradient[i] = slope(z[i], y[i]);
    }
    return total;
  };
}
