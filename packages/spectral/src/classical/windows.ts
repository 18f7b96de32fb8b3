import { is, type Optional, readOptions, tabulate } from '@bochner/numerics';

/** A window's value at a position from −1 to 1. */
type Shape = (position: number) => number;

function cosines(...weights: number[]): Shape {
  return (position) => weights.reduce((total, weight, k) => total + weight * Math.cos(Math.PI * k * position), 0);
}

function besselI0(x: number): number {
  let total = 1;
  for (let k = 1, term = 1; term > 1e-17 * total; k++) total += term *= (x / (2 * k)) ** 2;
  return total;
}

const FIXED = {
  boxcar: () => 1,
  hann: cosines(0.5, 0.5),
  hamming: cosines(0.54, 0.46),
  blackman: cosines(0.42, 0.5, 0.08),
  blackmanharris: cosines(0.35875, 0.48829, 0.14128, 0.01168),
  flattop: cosines(0.21557895, 0.41663158, 0.277263158, 0.083578947, 0.006947368),
  bartlett: (position) => 1 - Math.abs(position),
} satisfies Record<string, Shape>;

const ADJUSTABLE = {
  tukey: (taper) => (position) => {
    const fromEnd = 1 - Math.abs(position);
    return fromEnd >= taper ? 1 : (1 - Math.cos((Math.PI * fromEnd) / Math.min(taper, 1))) / 2;
  },
  kaiser: (beta) => {
    const centre = besselI0(beta);
    return (position) => besselI0(beta * Math.sqrt(1 - position * position)) / centre;
  },
} satisfies Record<string, (parameter: number) => Shape>;

/** A window as SciPy names it, such as `'hann'`, `['tukey', 0.25]` or `['kaiser', 8]`. */
export type Window = keyof typeof FIXED | readonly [keyof typeof ADJUSTABLE, number];

export const isWindow: Optional<Window> = is.either(
  is.oneOf(Object.keys(FIXED) as (keyof typeof FIXED)[]),
  is.satisfying<Exclude<Window, string>>(
    "['tukey', fraction] or ['kaiser', beta] with beta up to 700",
    (value) =>
      Array.isArray(value) &&
      Object.hasOwn(ADJUSTABLE, value[0]) &&
      is.nonNegative.accepts(value[1]) &&
      value[1] <= 700,
  ),
);

/** The values of a window. It is periodic, as spectra need, unless `symmetric` is set. */
export function windowValues(window: Window, options: { length: number; symmetric?: boolean }): Float64Array {
  readOptions('windowValues', { window }, { window: isWindow.needed() });
  const { length, symmetric } = readOptions('windowValues', options, {
    length: is.integer(1, 2 ** 28).needed(),
    symmetric: is.boolean.or(false),
  });
  const shape: Shape = typeof window === 'string' ? FIXED[window] : ADJUSTABLE[window[0]](window[1]);
  const span = symmetric ? length - 1 : length;
  return tabulate(length, (index) => (length === 1 ? 1 : shape((2 * index) / span - 1)));
}
