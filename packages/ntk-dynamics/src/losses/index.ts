import { is } from '@bochner/numerics';
import * as LOSSES from './catalog.js';
import type { Loss } from './loss.js';
import { type OwnLoss, ownLoss } from './own.js';

export { LOSSES };

/** The losses that are built in. */
export type LossName = keyof typeof LOSSES;

/** A name, `huber({ delta })`, or your own loss of one example, with or without its gradient. */
export type LossInput = LossName | Loss | OwnLoss | OwnLoss['value'];

const isFunction = (value: unknown): boolean => typeof value === 'function';

export const isLoss = is.either(
  is.oneOf(Object.keys(LOSSES) as LossName[]),
  is.satisfying<LossInput>('a function of outputs and targets, or { value, gradient }', (given) => {
    const { value, evaluate, gradient } = (given ?? {}) as Partial<OwnLoss & Loss>;
    return [given, value, evaluate].some(isFunction) && (gradient === undefined || isFunction(gradient));
  }),
);

export function toLoss(input: LossInput): Loss {
  if (typeof input === 'string') return LOSSES[input];
  if (typeof input === 'function') return ownLoss({ value: input });
  return 'evaluate' in input ? input : ownLoss(input);
}
