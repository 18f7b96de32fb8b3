import type { Result } from '@bochner/numerics';

/** Losses against time, where time counts as steps do. */
export interface LossCurves<Kind extends string> extends Result<Kind> {
  /** What a legend calls the model. */
  name: string;
  lossTitle: string;
  times: Float64Array;
  trainLoss: Float64Array;
  /** Present when `test` was given. */
  testLoss?: Float64Array;
}

type Losses = Pick<LossCurves<string>, 'trainLoss' | 'testLoss'>;
type LossMakers = { [Name in keyof Losses]-?: () => Losses[Name] };

const MAKERS = Symbol('makers');

// All results share these getters: V8 keeps a getter among its old objects, and with it whatever the getter closes over.
const LAZY_LOSSES = Object.fromEntries(
  (['trainLoss', 'testLoss'] as const).map((name) => [
    name,
    {
      enumerable: true,
      get(this: { [MAKERS]: LossMakers & { made: Partial<Losses> } }) {
        return (this[MAKERS].made[name] ??= this[MAKERS][name]());
      },
    },
  ]),
);

/** Gives `result` losses that are computed when they are first read. */
export function withLazyLosses<Own extends object>(result: Own, makers: LossMakers): Own & Losses {
  return Object.defineProperties(result, { ...LAZY_LOSSES, [MAKERS]: { value: { ...makers, made: {} } } }) as Own &
    Losses;
}
