// Decimal numbers straight from bytes, rounded exactly as JavaScript's Number() rounds them.
/* eslint-disable no-loss-of-precision -- the long literals are 64-bit integers here */
const MAX_EXPONENT = 64;
const LARGEST_EXACT_POWER = 22;
const SPLITTER: f64 = 134217729;
const TENS = memory.data<u64>([1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000]);
// Below the nth of these, n more digits still fit in 19.
const ROOM = memory.data<u64>([
  10000000000000000000, 1000000000000000000, 100000000000000000, 10000000000000000, 1000000000000000,
  100000000000000, 10000000000000, 1000000000000, 100000000000,
]);

/** How many of the eight characters in `word` are digits, from the first. */
@inline function digitCount(word: u64): usize {
  return <usize>ctz(((word + 0x4646464646464646) | (word - 0x3030303030303030)) & 0x8080808080808080) >> 3;
}

/** The number that the first `count` characters spell. No branch depends on the count, which is hard to predict. */
@inline function valueOf(word: u64, count: usize): u64 {
  const half = <u64>(32 - (count << 2));
  const digits = ((word << half) << half) & 0x0f0f0f0f0f0f0f0f;
  const pairs = ((digits * 2561) >> 8) & 0x00ff00ff00ff00ff;
  const fours = ((pairs * 6553601) >> 16) & 0x0000ffff0000ffff;
  return (fours * 42949672960001) >> 32;
}

/** digits · power in twice the precision, by Dekker's product. NaN if that leaves the rounding in doubt. */
function preciseProduct(digits: u64, power: f64, remainder: f64): f64 {
  const low = digits >> 53 ? digits & 2047 : 0;
  const high = <f64>(digits - low), product = high * power;
  const a = SPLITTER * high - (SPLITTER * high - high), b = SPLITTER * power - (SPLITTER * power - power);
  const error = a * b - product + a * (power - b) + (high - a) * b + (high - a) * (power - b);
  const rest = error + high * remainder + <f64><i64>low * power, doubt = product * 1e-28;
  const value = product + (rest + doubt);
  return value == product + (rest - doubt) ? value : NaN;
}

/**
 * Stores the number that starts at `at`, and gives the place after it, or 0 for anything unusual. `powers` points at 10⁰
 * in a table of pairs: the double nearest to each power of ten, and what that leaves out.
 */
@inline export function readDecimal(at: usize, mark: u32, powers: usize, into: usize): usize {
  const isNegative = <usize>(load<u8>(at) == 45);
  at += isNegative;
  let word = load<u64>(at), count = digitCount(word);
  if (count == 0) return 0;
  let digits = valueOf(word, count), exponent = 0;
  at += count;
  while (count == 8) {
    count = digitCount((word = load<u64>(at)));
    if (digits >= load<u64>(ROOM + (count << 3))) return 0;
    digits = digits * load<u64>(TENS + (count << 3)) + valueOf(word, count);
    at += count;
  }
  if (<u32>load<u8>(at) == mark) {
    at++;
    do {
      count = digitCount((word = load<u64>(at)));
      if (digits >= load<u64>(ROOM + (count << 3))) return 0;
      digits = digits * load<u64>(TENS + (count << 3)) + valueOf(word, count);
      at += count;
      exponent -= <i32>count;
    } while (count == 8);
  }
  if ((load<u8>(at) | 32) == 101) {
    const sign = load<u8>(++at);
    at += <usize>(sign == 45) | <usize>(sign == 43);
    count = digitCount((word = load<u64>(at)));
    if (count == 0 || count > 3) return 0;
    exponent += <i32>valueOf(word, count) * (1 - 2 * <i32>(sign == 45));
    at += count;
  }
  let value: f64;
  if (<u32>-exponent <= <u32>LARGEST_EXACT_POWER && digits < 1000000000000000) {
    value = <f64><i64>digits / load<f64>(powers - (exponent << 4));
  } else {
    if (abs(exponent) > MAX_EXPONENT) return 0;
    value = preciseProduct(digits, load<f64>(powers + (exponent << 4)), load<f64>(powers + (exponent << 4), 8));
    if (isNaN(value)) return 0;
  }
  store<u64>(into, reinterpret<u64>(value) | (<u64>isNegative << 63));
  return at;
}
