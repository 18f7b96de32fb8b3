import { is } from '@bochner/numerics';
import { crossEntropy } from './cross-entropy.js';
import { huber, logistic, poisson } from './entrywise.js';
import type { Loss } from './loss.js';
import { type OwnLoss, ownLoss } from './own.js';
import { squaredError } from './squared-error.js';

export const LOSSES = { crossEntropy, squaredError, logistic, poisson, huber: huber() };

export type LossName = keyof typeof LOSSES;

/** A name, `huber({ delta })`, or your own loss of one example, with or without its gradient. */
export type LossInput = LossName | Loss | OwnLoss | OwnLoss['value'];

export const isLoss = is.either(
  is.oneOf(Object.keys(LOSSES) as LossName[]),
  is.satisfying<LossInput>('a function of outputs and targets, or { value, gradient }', (given) =>
    [given, (given as OwnLoss)?.value, (given as Loss)?.evaluate].some((part) => typeof part === 'function'),
  ),
);

export function toLoss(input: LossInput): Loss {
  if (typeof input === 'string') return LOSSES[input];
  if (typeof input === 'function') return ownLoss({ value: input });
  return 'evaluate' in input ? input : ownLoss(input);
}
