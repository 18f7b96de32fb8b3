import { roundStep } from '../scenes/axes.js';
import type { Axis } from '../scenes/scene.js';

/** About `count` round values: powers of ten on a log axis, and else multiples of 1, 2 or 5 times one. */
export function tickValues({ domain: [low, high], log, whole }: Axis, count: number): number[] {
  const decades = Math.log10(high) - Math.log10(low);
  const inside = (value: number): boolean => value >= low && value <= high;
  if (log && decades >= 0.8) {
    const every = Math.ceil(decades / (count + 1));
    const first = every * Math.floor(Math.log10(low) / every);
    const factors = 3 * decades <= count + 2 ? [1, 2, 5] : 2 * decades <= count + 1 ? [1, 3] : [1];
    return Array.from({ length: Math.ceil(decades / every) + 2 }, (_, index) => first + index * every)
      .flatMap((power) => factors.map((factor) => Number(`${factor}e${power}`)))
      .filter(inside);
  }
  const step = roundStep(Math.max(whole ? 1 : 0, (high - low) / (count + 1.5)));
  return Array.from({ length: count + 3 }, (_, index) =>
    Number(((Math.floor(low / step) + index) * step).toPrecision(14)),
  ).filter(inside);
}

function withPowerOfTen(value: number): string {
  const [factor, power] = value.toExponential().split(/e\+?/);
  const raised = power.replace(/./g, (character) => '⁻⁰¹²³⁴⁵⁶⁷⁸⁹'['-0123456789'.indexOf(character)]);
  return `${factor === '1' ? '' : `${factor}×`}10${raised}`;
}

/** The shortest way to write all of them alike. */
export function tickLabels(values: number[], isLog?: boolean): string[] {
  const sizes = values.map(Math.abs).filter((size) => size > 0);
  const isPlain = sizes.every((size) => size >= (isLog ? 1e-3 : 1e-4)) && sizes.every((size) => size < 1e6);
  return values.map((value) => {
    const [plain, short] = [String(value), withPowerOfTen(value)];
    return (
      value === 0 ||
      isPlain ||
      (!isLog && plain.length <= short.length && sizes.some((size) => String(size).length > 8))
        ? plain
        : short
    ).replaceAll('-', '−');
  });
}
