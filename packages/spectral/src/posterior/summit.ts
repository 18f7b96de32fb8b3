import { type Block, phasor } from '@bochner/numerics';
import type { Filters } from './filters.js';

const NEWTON_STEPS = 6;

const wave = new Float64Array(2);

/** A folded polynomial's squared magnitude at one frequency, with its first two derivatives in the frequency. */
function squaredAt({ data, columns, stride }: Block, draw: number, frequency: number): number[] {
  phasor(frequency / 2, wave, 0);
  const half = columns >> 1;
  const cosine = wave[0] * wave[0] - wave[1] * wave[1];
  const sine = 2 * wave[0] * wave[1];
  let x = 0,
    y = 0,
    x1 = 0,
    y1 = 0,
    x2 = 0,
    y2 = 0;
  for (let j = 0, c = wave[0], s = wave[1]; j < half; j++) {
    const even = data[draw * stride + j];
    const odd = data[draw * stride + half + j];
    const k = j + 0.5;
    x += even * c;
    y += odd * s;
    x1 -= k * even * s;
    y1 += k * odd * c;
    x2 -= k * k * even * c;
    y2 -= k * k * odd * s;
    const next = c * cosine - s * sine;
    s = s * cosine + c * sine;
    c = next;
  }
  return [x * x + y * y, 4 * Math.PI * (x * x1 + y * y1), 8 * Math.PI ** 2 * (x1 * x1 + y1 * y1 + x * x2 + y * y2)];
}

function inverseAt([poles, zeros]: Filters, draw: number, frequency: number): number[] {
  const top = squaredAt(poles, draw, frequency);
  if (!zeros) return top;
  const bottom = squaredAt(zeros, draw, frequency);
  const value = top[0] / bottom[0];
  const slope = (top[1] - value * bottom[1]) / bottom[0];
  return [value, slope, (top[2] - 2 * slope * bottom[1] - value * bottom[2]) / bottom[0]];
}

export interface Summit {
  frequency: number;
  power: number;
  /** The half-width at half power of the Lorentzian that fits the top. */
  width: number;
}

/** The top of one draw's peak within one grid step of `start`, however narrow it is. */
export function summitNear(filters: Filters, draw: number, start: number, step: number): Summit {
  let frequency = start;
  for (let round = 1; ; round++) {
    const [value, slope, curvature] = inverseAt(filters, draw, frequency);
    if (round === NEWTON_STEPS || curvature <= 0 || slope * slope < 1e-8 * value * curvature) {
      return { frequency, power: 1 / value, width: curvature > 0 ? Math.sqrt((2 * value) / curvature) : Infinity };
    }
    frequency = Math.min(start + 0.99 * step, Math.max(start - 0.99 * step, frequency - slope / curvature));
  }
}
