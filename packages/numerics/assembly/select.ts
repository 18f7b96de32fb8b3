// Order statistics in linear time. A histogram finds the few bins that hold the wanted ranks, and only those are searched.
const BINS = 256;
const SAMPLES = 64;
const COUNTS = memory.data(BINS * 4, 16);
/** One bit for each bin that holds a wanted rank. */
const WANTED = memory.data(BINS / 8, 16);

@inline function at(values: usize, index: i32): f64 {
  return load<f64>(values + (index << 3));
}

/** Moves the values below `pivot`, or not above it, to the front of their range. It has no branch to mispredict. */
@inline function partition(values: usize, first: i32, end: i32, pivot: f64, withEqual: bool): i32 {
  let front = first;
  for (let i = first; i < end; i++) {
    const value = at(values, i);
    store<f64>(values + (i << 3), at(values, front));
    store<f64>(values + (front << 3), value);
    front += <i32>(withEqual ? value <= pivot : value < pivot);
  }
  return front;
}

/** Replaces the ascending ranks from `from` to `to` by their values, which lie from `first` to `end`. */
function selectAmong(values: usize, first: i32, end: i32, ranks: usize, from: i32, to: i32): void {
  while (from < to) {
    const pivot = at(values, (first + end) >> 1);
    let middle = partition(values, first, end, pivot, false);
    const isLeast = middle === first;
    if (isLeast) middle = max(first + 1, partition(values, first, end, pivot, true));
    let split = from;
    for (; split < to && at(ranks, split) < middle; split++) if (isLeast) store<f64>(ranks + (split << 3), pivot);
    if (isLeast || split === from) {
      first = middle;
      from = split;
    } else {
      if (split < to) selectAmong(values, middle, end, ranks, split, to);
      end = middle;
      to = split;
    }
  }
}

/** The bins of four values, not yet clamped. A positive number's high word rises like its logarithm. */
@inline function binsOf(values: usize, least: v128, shift: i32, zero: v128): v128 {
  const words = i32x4.max_s(i32x4.shuffle(v128.load(values), v128.load(values, 16), 1, 3, 5, 7), zero);
  return i32x4.shr_s(i32x4.sub(words, least), shift);
}

/** The bins span a sample of the values. Those outside it, and all negative ones, fall into the first and the last. */
function assignBins(values: usize, count: i32, bins: usize): void {
  let least = i32.MAX_VALUE, most = 0;
  for (let i = 0; i < count; i += count / SAMPLES + 1) {
    const word = max(load<i32>(values + (i << 3), 4), 0);
    least = min(least, word);
    most = max(most, word);
  }
  const shift = 32 - clz((most - least) / BINS);
  const low = i32x4.splat(least), zero = i32x4.splat(0);
  for (const end = bins + count; bins < end; bins += 16, values += 128) {
    const first = i16x8.narrow_i32x4_s(binsOf(values, low, shift, zero), binsOf(values + 32, low, shift, zero));
    const second = i16x8.narrow_i32x4_s(binsOf(values + 64, low, shift, zero), binsOf(values + 96, low, shift, zero));
    v128.store(bins, i8x16.narrow_i16x8_u(first, second));
  }
}

@inline function tally(bin: u32): void {
  store<i32>(bin << 2, load<i32>(bin << 2, COUNTS) + 1, COUNTS);
}

function fillHistogram(bins: usize, count: i32): void {
  memory.fill(COUNTS, 0, BINS * 4);
  const end = bins + count;
  for (; bins + 4 <= end; bins += 4) {
    tally(load<u8>(bins));
    tally(load<u8>(bins, 1));
    tally(load<u8>(bins, 2));
    tally(load<u8>(bins, 3));
  }
  for (; bins < end; bins++) tally(load<u8>(bins));
}

/** Moves the values in wanted bins to the front, and returns how many there are. */
function gather(values: usize, count: i32, bins: usize): i32 {
  const lowerBins = v128.load(WANTED), upperBins = v128.load(WANTED, 16);
  const bits = i32x4(0x08040201, 0x80402010, 0, 0), seven = i8x16.splat(7), sixteen = i8x16.splat(16);
  let kept = 0;
  for (let first = 0; first < count; first += 16) {
    const own = v128.load(bins + first);
    const byte = i8x16.shr_u(own, 3);
    const flags = v128.or(i8x16.swizzle(lowerBins, byte), i8x16.swizzle(upperBins, i8x16.sub(byte, sixteen)));
    const bit = i8x16.swizzle(bits, v128.and(own, seven));
    for (let hits = i8x16.bitmask(i8x16.eq(v128.and(flags, bit), bit)); hits; hits &= hits - 1) {
      if (first + ctz(hits) < count) store<f64>(values + (kept++ << 3), at(values, first + ctz(hits)));
    }
  }
  return kept;
}

/** Writes the values of the ascending `ranks` to `selected`. `values` is overwritten, and `bins` is a byte of scratch for each. */
export function select(values: usize, count: i32, ranks: usize, rankCount: i32, selected: usize, bins: usize): void {
  assignBins(values, count, bins);
  fillHistogram(bins, count);
  memory.fill(WANTED, 0, BINS / 8);
  for (let bin = 0, next = 0, below = 0, dropped = 0; next < rankCount; bin++) {
    const size = load<i32>(bin << 2, COUNTS);
    const first = next;
    for (; next < rankCount && at(ranks, next) < below + size; next++) store<f64>(selected + (next << 3), at(ranks, next) - dropped);
    if (next > first) store<u8>(bin >> 3, <i32>load<u8>(bin >> 3, WANTED) | (1 << (bin & 7)), WANTED);
    else dropped += size;
    below += size;
  }
  selectAmong(values, 0, gather(values, count, bins), selected, 0, rankCount);
}
