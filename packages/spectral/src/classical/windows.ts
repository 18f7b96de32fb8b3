import { checkpoint, is, type Optional, phasor, readOptions } from '@bochner/numerics';

/** A window's value at a position from −1 to 1. */
type Shape = (position: number) => number;

const wave = new Float64Array(2);

/** Σ weights[k] · cos(πk · position), by Clenshaw's recurrence. */
function cosines(...weights: number[]): Shape {
  return (position) => {
    phasor(position / 2, wave, 0);
    let last = 0;
    let before = 0;
    for (let k = weights.length - 1; k > 0; k--) {
      const next = weights[k] + 2 * wave[0] * last - before;
      before = last;
      last = next;
    }
    return weights[0] + wave[0] * last - before;
  };
}

function besselI0(x: number): number {
  const quarterSquare = (x * x) / 4;
  let total = 1;
  for (let k = 1, term = 1; term > 1e-17 * total; k++) total += term *= quarterSquare / (k * k);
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
export type WindowInput = keyof typeof FIXED | readonly [keyof typeof ADJUSTABLE, number];

export const isWindow: Optional<WindowInput> = is.either(
  is.oneOf(Object.keys(FIXED) as (keyof typeof FIXED)[]),
  is.satisfying<Exclude<WindowInput, string>>(
    "['tukey', fraction] or ['kaiser', beta] with beta up to 700",
    (value) =>
      Array.isArray(value) &&
      value.length === 2 &&
      Object.hasOwn(ADJUSTABLE, value[0]) &&
      is.nonNegative.accepts(value[1]) &&
      value[1] <= 700,
  ),
);

/** A window of `length` samples that would close after `span`. */
export function taperOf(window: WindowInput, length: number, span = length): Float64Array {
  const values = new Float64Array(length);
  if (window === 'boxcar' || length === 1) return values.fill(1);
  const shape: Shape = typeof window === 'string' ? FIXED[window] : ADJUSTABLE[window[0]](window[1]);
  for (let index = 0; 2 * index <= span; index++) {
    if (index % 65536 === 0) checkpoint();
    const value = (values[index] = shape((2 * index) / span - 1));
    if (span - index < length) values[span - index] = value;
  }
  return values;
}

/** The values of a window. It is periodic, as spectra need, unless `symmetric` is set. */
export function windowValues(window: WindowInput, options: { length: number; symmetric?: boolean }): Float64Array {
  readOptions('windowValues', { window }, { window: isWindow.needed() });
  const { length, symmetric } = readOptions('windowValues', options, {
    length: is.integer(1, 2 ** 28).needed(),
    symmetric: is.boolean.or(false),
  });
  return taperOf(window, length, symmetric ? length - 1 : length);
}
