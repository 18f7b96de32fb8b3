// A timestamp that differs from a known one only in its minutes and seconds is read as the time since that one. So this
// needs to know nothing of how dates are spelt.
const COLON = 58;

@unmanaged export class KnownTime {
  /** Where the known cell starts, or 0 if there is none. */
  start: usize;
  /** Its length up to the minutes, and the text after its seconds. */
  before: usize;
  after: usize;
  afterLength: usize;
  withinHour: f64;
}

let withinHour: f64 = 0;

@inline function isSame(a: usize, b: usize, length: usize): bool {
  for (; length > 16; length -= 16, a += 16, b += 16) if (v128.any_true(v128.xor(v128.load(a), v128.load(b)))) return false;
  return <usize>ctz(i8x16.bitmask(i8x16.ne(v128.load(a), v128.load(b)))) >= length;
}

/** From 0 to 59, or −1. */
@inline function sixtieths(at: usize): i32 {
  const tens = <u32>load<u8>(at) - 48, ones = <u32>load<u8>(at, 1) - 48;
  return tens < 6 && ones < 10 ? 10 * tens + ones : -1;
}

/** Reads mm, mm:ss or mm:ss.fff into `withinHour` as milliseconds, and gives the place after it or 0. */
@inline function readMinutes(at: usize): usize {
  const minutes = sixtieths(at), hasSeconds = load<u8>(at, 2) == COLON;
  const seconds = hasSeconds ? sixtieths(at + 3) : 0;
  if ((minutes | seconds) < 0) return 0;
  at += hasSeconds ? 5 : 2;
  withinHour = 60000 * minutes + 1000 * seconds;
  if (hasSeconds && load<u8>(at) == 46) {
    let fraction: f64 = 0, scale: f64 = 1;
    for (; <u32>load<u8>(++at) - 48 < 10; scale *= 10) fraction = 10 * fraction + <f64>(load<u8>(at) - 48);
    withinHour += (1000 * fraction) / scale;
  }
  return at;
}

export function learnTime(known: KnownTime, start: usize, end: usize): void {
  let colon = start;
  while (colon < end && load<u8>(colon) != COLON) colon++;
  const after = colon < end ? readMinutes(colon + 1) : 0;
  known.start = after != 0 && after <= end ? start : 0;
  known.before = colon + 1 - start;
  known.after = after;
  known.afterLength = end - after;
  known.withinHour = withinHour;
}

/** Stores the milliseconds since the known cell, and gives the place after this one, or 0. */
@inline export function readTime(at: usize, known: KnownTime, into: usize): usize {
  if (known.start == 0 || !isSame(at, known.start, known.before)) return 0;
  const after = readMinutes(at + known.before);
  if (after == 0 || !isSame(after, known.after, known.afterLength)) return 0;
  store<f64>(into, withinHour - known.withinHour);
  return after + known.afterLength;
}
