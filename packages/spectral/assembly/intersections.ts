/** 128 bits of the difference of the two sets whose addresses stand at `pair`. */
@inline function difference(pair: usize, offset: usize): v128 {
  return v128.xor(v128.load(load<usize>(pair) + offset), v128.load(load<usize>(pair, 4) + offset));
}

@inline function widened(bytes: v128): v128 {
  return i32x4.extadd_pairwise_i16x8_u(i16x8.extadd_pairwise_i8x16_u(bytes));
}

/**
 * Each query is `sets` pairs of addresses of bit sets, which are at most 496 bytes long. Counts the members that lie in
 * all of a query's differences but the last, and those in all. Each total goes to `totals` as four 32-bit parts.
 */
export function countIntersections(queries: usize, count: usize, sets: usize, bytes: usize, totals: usize): void {
  let inFirst = i32x4.splat(0), inAll = i32x4.splat(0);
  for (const end = queries + ((count * sets) << 3); queries < end; queries += sets << 3) {
    const last = queries + ((sets - 1) << 3);
    let ownInFirst = i8x16.splat(0), ownInAll = i8x16.splat(0);
    for (let offset: usize = 0; offset < bytes; offset += 16) {
      let members = difference(queries, offset);
      for (let pair = queries + 8; pair < last; pair += 8) members = v128.and(members, difference(pair, offset));
      ownInFirst = i8x16.add(ownInFirst, i8x16.popcnt(members));
      ownInAll = i8x16.add(ownInAll, i8x16.popcnt(v128.and(members, difference(last, offset))));
    }
    inFirst = i32x4.add(inFirst, widened(ownInFirst));
    inAll = i32x4.add(inAll, widened(ownInAll));
  }
  v128.store(totals, inFirst);
  v128.store(totals, inAll, 16);
}
