import { withUnit } from '../wording.js';

export function formatNumber(value: number, digits = 5): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'none' : value > 0 ? '∞' : '−∞';
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  return size > 0 && (size < 1e-4 || size >= 10 ** Math.max(digits, 7)) ? rounded.toExponential() : String(rounded);
}

export function formatSpan(lower: number, upper: number, digits = 4): string {
  return `${formatNumber(lower, digits)} to ${formatNumber(upper, digits)}`;
}

export function powerTitle(quantity: string, inDecibels: boolean, unit?: string): string {
  return withUnit(quantity, inDecibels ? (unit ? `dB re 1 ${unit}` : 'dB') : unit);
}

/** A text that may be absent. */
export function optional(text: string | undefined): string | undefined {
  return text ? String(text) : undefined;
}
