import { type ArrayInput, rowOf } from '@bochner/numerics';
import { centralDifferences } from '../differences.js';
import { givenNumber, givenVector } from '../user-values.js';
import type { Loss } from './loss.js';

/** The loss of one example, from its outputs and its targets. */
export interface OwnLoss {
  /** The loss itself. Neither it nor the gradient may change its arguments. */
  value(outputs: Float64Array, targets: Float64Array): number;
  /** The derivative in each output. Default: central differences. */
  gradient?(outputs: Float64Array, targets: Float64Array): number | ArrayInput;
  /** What an axis calls it. */
  title?: string;
}

export function ownLoss(own: OwnLoss): Loss {
  return {
    title: own.title ?? 'Loss',
    evaluate(outputs, targets, gradient) {
      let total = 0;
      for (let row = 0, start = 0; row < targets.rows; row++, start += targets.columns) {
        const [z, y] = [outputs.slice(start, start + targets.columns), rowOf(targets, row).slice()];
        const at = (point: Float64Array): number => givenNumber('The loss', own.value(point, y));
        total += at(z);
        gradient?.set(
          own.gradient ? givenVector("The loss's gradient", own.gradient(z, y), z.length) : centralDifferences(at, z),
          start,
        );
      }
      return total;
    },
  };
}
