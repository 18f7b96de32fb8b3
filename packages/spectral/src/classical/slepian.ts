// Slepian's tapers are the modes of a string with springs, the eigenvectors of a tridiagonal matrix. Each is found in
// O(n) by shooting: from one end to the middle, where its phase must be a whole number of quarter turns.
import {
  argmax,
  checkpoint,
  dot,
  is,
  type NDArray,
  phasor,
  readOptions,
  requireMemory,
  sum,
  zeros,
} from '@bochner/numerics';

const LONGEST = 2 ** 24;
const RESCALE_ABOVE = 1e100;
// Newton's method squares the error, so one more step from here reaches rounding.
const NEAR = 1e-7;
const MAX_STEPS = 200;

/** The first half of the string, with the middle sample if there is one. */
interface HalfString {
  length: number;
  potential: Float64Array;
  /** Of the spring from each sample to the next. */
  compliance: Float64Array;
}

function halfStringOf(length: number, nw: number): HalfString {
  const [potential, compliance] = [0, 0].map(() => new Float64Array((length + 1) >> 1));
  const curvature = Math.sin((Math.PI * nw) / length) ** 2 / 2;
  for (let i = 0; i < potential.length; i++) {
    potential[i] = curvature * (length - 1 - 2 * i) * (length - 1 - 2 * i);
    compliance[i] = 2 / ((i + 1) * (length - 1 - i));
  }
  return { length, potential, compliance };
}

/** Fills the first half of `mode` for a trial eigenvalue. Gives Prüfer's phase at the middle, and its slope in the eigenvalue. */
function shoot({ length, potential, compliance }: HalfString, eigenvalue: number, mode: Float64Array): number[] {
  const half = length >> 1;
  let [value, force, squares, nodes] = [1, 0, 0, 0];
  for (let i = 0; i < half; i++) {
    mode[i] = value;
    squares += value * value;
    force += (potential[i] - eigenvalue) * value;
    // At an even length, the middle lies halfway along the last spring.
    const next = value + force * (2 * i + 2 === length ? compliance[i] / 2 : compliance[i]);
    if (next < 0 !== value < 0) nodes++;
    value = next;
    if (Math.abs(value) < RESCALE_ABOVE) continue;
    for (let j = i; j >= 0 && mode[j] !== 0; j--) mode[j] /= RESCALE_ABOVE;
    [value, force, squares] = [value / RESCALE_ABOVE, force / RESCALE_ABOVE, squares / RESCALE_ABOVE ** 2];
  }
  if (length % 2 === 1) {
    mode[half] = value;
    squares += (value * value) / 2;
    force -= (eigenvalue * value) / 2;
  }
  const impedance = length * Math.sqrt((eigenvalue + 1) / 8);
  return [
    Math.PI * nodes + Math.atan2(impedance * Math.abs(value), value < 0 ? -force : force),
    (impedance * squares) / ((impedance * value) ** 2 + force * force),
  ];
}

/** With SciPy's signs: an even taper has a positive sum, and an odd one begins with a positive lobe. */
function fillTaper(string: HalfString, nw: number, rank: number, taper: Float64Array): void {
  const { length } = taper;
  // The first guess is a harmonic oscillator's, or for a high rank a Legendre polynomial's.
  let eigenvalue = Math.max(Math.min(Math.PI * nw, (Math.PI * nw) ** 2) * (rank + 0.5), (rank * (rank + 1)) / 2);
  for (let step = 0, low = 0, high = length * length, isNear = false; step < MAX_STEPS; step++) {
    checkpoint();
    const [phase, slope] = shoot(string, eigenvalue, taper);
    if (isNear) break;
    const excess = phase - ((rank + 1) * Math.PI) / 2;
    if (excess > 0) high = eigenvalue;
    else low = eigenvalue;
    isNear = Math.abs(excess) < NEAR;
    const next = eigenvalue - excess / slope;
    eigenvalue = isNear || (next > low && next < high && step < MAX_STEPS / 2) ? Math.max(0, next) : (low + high) / 2;
  }
  const parity = rank % 2 === 0 ? 1 : -1;
  for (let i = 0; i < length >> 1; i++) taper[length - 1 - i] = parity * taper[i];
  const norm = Math.sqrt(dot(taper, taper));
  const threshold = norm * Math.sqrt(Math.max(1e-7, 1 / length));
  let lobe = 0;
  while (lobe < length && Math.abs(taper[lobe]) <= threshold) lobe++;
  const scale = ((parity === 1 ? sum(taper) : taper[lobe % length]) < 0 ? -1 : 1) / norm;
  for (let i = 0; i < length; i++) taper[i] *= scale;
}

/** The ideal low-pass filter at the lags from 1 − length to length − 1. */
function lowPassFilter(length: number, nw: number): Float64Array {
  const filter = new Float64Array(2 * length - 1);
  const wave = new Float64Array(2);
  filter[length - 1] = (2 * nw) / length;
  for (let lag = 1; lag < length; lag++) {
    phasor((nw * lag) / length, wave, 0);
    filter[length - 1 - lag] = filter[length - 1 + lag] = wave[1] / (Math.PI * lag);
  }
  return filter;
}

/** A taper comes through that filter unchanged but for this factor, so one sample tells it. */
function concentrationOf(taper: Float64Array, filter: Float64Array): number {
  const top = argmax(taper);
  return Math.min(1, Math.max(0, dot(taper, filter.subarray(taper.length - 1 - top)) / taper[top]));
}

/** Which of Slepian's tapers to use. */
export interface SlepianOptions {
  /** The product of the length and the half-bandwidth, at most 500. Default 4. */
  nw?: number;
  /** How many, at most 1,000. Default 2 · nw − 1. */
  tapers?: number;
}

export const SLEPIAN_RULES = {
  nw: is.numberThat('a number from 0.001 to 500', (nw) => nw >= 0.001 && nw <= 500).or(4),
  tapers: is.integer(1, 1000),
};

/** The discrete prolate spheroidal sequences of unit norm, one a row, and the share of each one's energy in the band. */
export function slepianTapers(
  length: number,
  options: SlepianOptions = {},
): { tapers: NDArray; concentrations: Float64Array } {
  readOptions('slepianTapers', { length }, { length: is.integer(2, LONGEST).needed() });
  const { nw, tapers: count = Math.max(1, Math.floor(2 * nw) - 1) } = readOptions(
    'slepianTapers',
    options,
    SLEPIAN_RULES,
  );
  if (2 * nw >= length || count > length) {
    throw new RangeError(
      `Slepian tapers of ${length} samples need nw below ${length / 2} and at most ${length} tapers, got ${nw} and ${count}.`,
    );
  }
  requireMemory(`A set of ${count} Slepian tapers of ${length} samples`, 2 * count * length, 'Use fewer.');
  const [string, filter, tapers] = [halfStringOf(length, nw), lowPassFilter(length, nw), zeros([count, length])];
  const concentrations = new Float64Array(count).map((_, rank) => {
    const taper = tapers.data.subarray(rank * length, (rank + 1) * length);
    fillTaper(string, nw, rank, taper);
    return concentrationOf(taper, filter);
  });
  return { tapers, concentrations };
}
