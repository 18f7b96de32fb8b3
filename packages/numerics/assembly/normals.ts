// Many numbers at once: the streams of `Random.uniform` and `Random.normal`, on 64-bit words and with no branch to mispredict.
import { log1p } from './shared/log';

// xoroshiro128+.
@inline function coordinate(low: u64, high: u64): f64 {
  return (<f64><i32>(low + high) + 0.5) * (1.0 / 2147483648);
}

@inline function nextLow(low: u64, high: u64): u64 {
  return rotl(low, 24) ^ low ^ high ^ ((low ^ high) << 16);
}

/** `state` holds the generator's two words, each with its high half first. */
export function uniforms(state: usize, values: usize, count: usize): void {
  let low = rotl(load<u64>(state), 32), high = rotl(load<u64>(state, 8), 32);
  for (const end = values + (count << 3); values < end; values += 8) {
    const middleLow = nextLow(low, high), middleHigh = rotl(low ^ high, 37);
    const bits = (((low + high) & 0x3ffffff) << 27) | ((middleLow + middleHigh) & 0x7ffffff);
    low = nextLow(middleLow, middleHigh);
    high = rotl(middleLow ^ middleHigh, 37);
    store<f64>(values, <f64><i64>bits * (1.0 / 9007199254740992));
  }
  store<u64>(state, rotl(low, 32));
  store<u64>(state, rotl(high, 32), 8);
}

/** Writes `pairs` pairs to `values`. */
export function normals(state: usize, values: usize, pairs: usize): void {
  let low = rotl(load<u64>(state), 32), high = rotl(load<u64>(state, 8), 32);
  const end = values + (pairs << 4);
  for (let at = values; at < end; ) {
    const x = coordinate(low, high), middleLow = nextLow(low, high), middleHigh = rotl(low ^ high, 37);
    const y = coordinate(middleLow, middleHigh);
    low = nextLow(middleLow, middleHigh);
    high = rotl(middleLow ^ middleHigh, 37);
    store<f64>(at, x);
    store<f64>(at, y, 8);
    at += <usize>(x * x + y * y < 1) << 4;
  }
  store<u64>(state, rotl(low, 32));
  store<u64>(state, rotl(high, 32), 8);

  const one = f64x2.splat(1);
  for (; values < end; values += 32) {
    const first = v128.load(values), second = v128.load(values, 16);
    const x = f64x2.shuffle(first, second, 0, 2), y = f64x2.shuffle(first, second, 1, 3);
    const square = f64x2.add(f64x2.mul(x, x), f64x2.mul(y, y)), inverse = f64x2.div(one, square);
    const stretch = f64x2.sqrt(f64x2.mul(log1p(f64x2.mul(f64x2.sub(one, square), inverse)), f64x2.add(inverse, inverse)));
    v128.store(values, f64x2.mul(first, f64x2.shuffle(stretch, stretch, 0, 0)));
    v128.store(values, f64x2.mul(second, f64x2.shuffle(stretch, stretch, 1, 1)), 16);
  }
}
