// Decimal numbers straight from bytes, rounded exactly as Number() rounds them.
const [PLUS, MINUS, ZERO, LOWER_E] = [43, 45, 48, 101];
const MAX_EXPONENT = 64;
const LARGEST_EXACT_POWER = 22;
// Below these, one more digit or four more still leave a whole number that is exact.
const ROOM_FOR_ONE = 9e14;
const ROOM_FOR_FOUR = 9e11;
const MAX_EXTRA_DIGITS = 15;
const SPLITTER = 2 ** 27 + 1;

// Each power of ten as the nearest double, and what that leaves out.
const POWERS = new Float64Array(2 * MAX_EXPONENT + 1).map((_, index) => Number(`1e${index - MAX_EXPONENT}`));
const REMAINDERS = POWERS.map((power, index) => {
  const [exponent, bits] = [BigInt(index - MAX_EXPONENT), 400];
  const scaled = exponent < 0 ? (1n << BigInt(bits)) / 10n ** -exponent : (10n ** exponent) << BigInt(bits);
  return Number(scaled - BigInt(power * 2 ** bits)) / 2 ** bits;
});

/**
 * Puts the number that starts at `at` in `into[row]`, and gives the place after it. It gives −1 for anything unusual, which
 * the caller then reads as a string. `view` is of the same bytes, with at least four to spare at the end.
 */
export function readDecimal(
  bytes: Uint8Array,
  view: DataView,
  at: number,
  mark: number,
  into: Float64Array,
  row: number,
): number {
  // The number is sign · (leading + extra / 10^extraDigits) · 10^exponent.
  const isNegative = bytes[at] === MINUS;
  const first = (at += +isNegative);
  let leading = 0;
  let extra = 0;
  let extraDigits = 0;
  let exponent = 0;
  let digit: number;
  for (; (digit = bytes[at] - ZERO) >>> 0 < 10; at++) leading = 10 * leading + digit;
  if (at === first || leading > 10 * ROOM_FOR_ONE) return -1;
  if (bytes[at] === mark) {
    const point = ++at;
    for (; leading < ROOM_FOR_FOUR; at += 4) {
      const four = view.getInt32(at, true);
      if (((four + 0x46464646) | (four - 0x30303030)) & 0x80808080) break;
      const digits = four & 0x0f0f0f0f;
      const pairs = (Math.imul(digits, 10) + (digits >> 8)) & 0x00ff00ff;
      leading = 10000 * leading + ((pairs & 0xff) * 100 + (pairs >> 16));
    }
    for (; (digit = bytes[at] - ZERO) >>> 0 < 10 && leading < ROOM_FOR_ONE; at++) leading = 10 * leading + digit;
    exponent = point - at;
    for (; (digit = bytes[at] - ZERO) >>> 0 < 10; at++, extraDigits++) extra = 10 * extra + digit;
  }
  if ((bytes[at] | 32) === LOWER_E) {
    const sign = bytes[++at];
    const start = (at += +(sign === MINUS || sign === PLUS));
    let power = 0;
    for (; (digit = bytes[at] - ZERO) >>> 0 < 10 && at < start + 4; at++) power = 10 * power + digit;
    if (at === start) return -1;
    exponent += sign === MINUS ? -power : power;
  }
  let value: number;
  if (extra === 0 && exponent <= 0 && exponent >= -LARGEST_EXACT_POWER) {
    value = leading / POWERS[MAX_EXPONENT - exponent];
  } else {
    if (extraDigits > MAX_EXTRA_DIGITS || exponent > MAX_EXPONENT || exponent - extraDigits < -MAX_EXPONENT) return -1;
    // Dekker's product gives the rounding error of leading · power exactly.
    const power = POWERS[MAX_EXPONENT + exponent];
    const product = leading * power;
    const leadingHigh = SPLITTER * leading - (SPLITTER * leading - leading);
    const powerHigh = SPLITTER * power - (SPLITTER * power - power);
    const leadingLow = leading - leadingHigh;
    const powerLow = power - powerHigh;
    const error =
      leadingHigh * powerHigh - product + leadingHigh * powerLow + leadingLow * powerHigh + leadingLow * powerLow;
    const rest =
      error + leading * REMAINDERS[MAX_EXPONENT + exponent] + extra * POWERS[MAX_EXPONENT + exponent - extraDigits];
    const doubt = product * 1e-28;
    value = product + (rest + doubt);
    if (value !== product + (rest - doubt)) return -1;
  }
  into[row] = value * (1 - 2 * +isNegative);
  return at;
}
