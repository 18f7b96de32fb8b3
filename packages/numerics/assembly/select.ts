// Order statistics in linear time. A histogram finds the few bins that hold the wanted ranks, and only those are searched.
const BINS = 512;
const COUNTS = memory.data((BINS + 1) * 4, 16);
const KEEP = memory.data(BINS + 1);

@inline function at(values: usize, index: i32): f64 {
  return load<f64>(values + (index << 3));
}

/** Hoare's selection: puts the value of rank `rank` in its place among values `first` to `last`. */
function partitionAround(values: usize, first: i32, last: i32, rank: i32): void {
  while (first < last) {
    const pivot = at(values, (first + last) >> 1);
    let i = first, j = last;
    while (i <= j) {
      while (at(values, i) < pivot) i++;
      while (at(values, j) > pivot) j--;
      if (i > j) break;
      const swapped = at(values, i);
      store<f64>(values + (i++ << 3), at(values, j));
      store<f64>(values + (j-- << 3), swapped);
    }
    if (rank <= j) last = j;
    else if (rank >= i) first = i;
    else return;
  }
}

function fillHistogram(values: usize, count: i32, bins: usize): void {
  // Padding repeats a value, which changes neither extreme.
  for (let i = 0; i < 3; i++) store<f64>(values + ((count + i) << 3), at(values, 0));
  let lows = v128.load(values), highs = lows;
  for (let i = 0; i < count; i += 4) {
    const first = v128.load(values + (i << 3)), second = v128.load(values + (i << 3), 16);
    lows = f64x2.pmin(lows, f64x2.pmin(first, second));
    highs = f64x2.pmax(highs, f64x2.pmax(first, second));
  }
  const low = min(f64x2.extract_lane(lows, 0), f64x2.extract_lane(lows, 1));
  const scale = BINS / (max(f64x2.extract_lane(highs, 0), f64x2.extract_lane(highs, 1)) - low);
  // Adding 2⁵² leaves the rounded bin in the low bits. The cap also catches the NaN of an empty or infinite range.
  const shift = f64x2.splat(low), factor = f64x2.splat(scale), cap = f64x2.splat(BINS), rounder = f64x2.splat(4503599627370496);
  for (let i = 0; i < count; i += 2) {
    const position = f64x2.pmin(cap, f64x2.mul(f64x2.sub(v128.load(values + (i << 3)), shift), factor));
    v128.store(bins + (i << 3), f64x2.add(position, rounder));
  }
  if (!(scale > 0)) memory.fill(bins, 0, count << 3);
  memory.fill(COUNTS, 0, (BINS + 1) * 4);
  for (let bin = bins; bin < bins + (count << 3); bin += 8) {
    const counter = load<u32>(bin) << 2;
    store<i32>(counter, load<i32>(counter, COUNTS) + 1, COUNTS);
  }
}

/** Writes the values of the ascending `ranks` to `selected`. `values` is overwritten, and `bins` is scratch as long. */
export function select(values: usize, count: i32, ranks: usize, rankCount: i32, selected: usize, bins: usize): void {
  fillHistogram(values, count, bins);
  memory.fill(KEEP, 0, BINS + 1);
  for (let bin = 0, next = 0, below = 0, dropped = 0; next < rankCount; bin++) {
    const size = load<i32>(bin << 2, COUNTS);
    const first = next;
    for (; next < rankCount && at(ranks, next) < below + size; next++) store<f64>(selected + (next << 3), at(ranks, next) - dropped);
    if (next > first) store<u8>(bin, 8, KEEP);
    else dropped += size;
    below += size;
  }
  let end = values;
  for (let offset = 0; offset < count << 3; offset += 8) {
    store<u64>(end, load<u64>(values + offset));
    end += load<u8>(load<u32>(bins + offset), KEEP);
  }
  for (let next = 0, first = 0; next < rankCount; next++) {
    const rank = <i32>at(selected, next);
    partitionAround(values, first, <i32>((end - values) >> 3) - 1, rank);
    store<f64>(selected + (next << 3), at(values, rank));
    first = rank;
  }
}
