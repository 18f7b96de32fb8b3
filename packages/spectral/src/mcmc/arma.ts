// ARMA on the exact likelihood. The AR and MA parts are each given by partial autocorrelations, uniform on (−1, 1),
// so every draw is stationary and invertible. σ², whose prior is 1/σ², is integrated out and drawn afterwards.
import { maximize, withNumericGradient } from '@bochner/numerics';
import { fromPartials } from '../arma/levinson.js';
import { type Innovations, innovations } from '../arma/likelihood.js';
import { logUniformPartial, type SampledModel } from './model.js';

export interface ArmaSettings {
  stretches: Float64Array[];
  order: number;
  /** The mode: the inverse tanh of the AR partials, then of the MA ones. */
  initial: Float64Array;
}

function movingAverage(partials: Float64Array): Float64Array {
  return fromPartials(partials).map((value) => -value);
}

function filtered({ stretches, order }: ArmaSettings, partials: Float64Array): Innovations {
  const ma = movingAverage(partials.slice(order));
  const ar = partials.slice(0, order);
  const total = { squares: 0, logVariances: 0, count: 0 };
  for (const values of stretches) {
    const { squares, logVariances, count } = innovations(values, ar, ma);
    total.squares += squares;
    total.logVariances += logVariances;
    total.count += count;
  }
  return total;
}

function logPosterior(settings: ArmaSettings, position: Float64Array): number {
  const partials = position.map(Math.tanh);
  const { squares, logVariances, count } = filtered(settings, partials);
  return partials.reduce(
    (total, partial) => total + logUniformPartial(partial),
    -(logVariances + count * Math.log(squares / count)) / 2,
  );
}

/** The best of the modes that are reached from each of `starts`. */
export function findMode(
  stretches: Float64Array[],
  order: number,
  starts: Float64Array[],
): ArmaSettings & { value: number } {
  const modes = starts.map((initial) => {
    const settings = { stretches, order, initial };
    return maximize(
      withNumericGradient((position) => logPosterior(settings, position)),
      initial,
      { tolerance: 1e-4, maxStep: 0.5 },
    );
  });
  const { position, value } = modes.reduce((best, mode) =>
    mode.value > best.value || Number.isNaN(best.value) ? mode : best,
  );
  return { stretches, order, initial: position, value };
}

export const arma: SampledModel<ArmaSettings> = {
  size: ({ initial }) => initial.length,
  // An inexact gradient costs a little acceptance, but the draws stay exact.
  target: (settings) => ({
    initial: settings.initial,
    logDensity: withNumericGradient((position) => logPosterior(settings, position)),
  }),
  parameters(settings, position, source, into) {
    const partials = position.map(Math.tanh);
    const { squares, count } = filtered(settings, partials);
    into.set([
      ...fromPartials(partials.subarray(0, settings.order)),
      ...movingAverage(partials.subarray(settings.order)),
      squares / 2 / source.gamma(count / 2),
    ]);
  },
  nanosecondsPerGradient: ({ stretches, initial }) =>
    10 * (initial.length + 1) * stretches.reduce((total, { length }) => total + length, 300),
};
