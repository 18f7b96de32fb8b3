// Seeded damage to JSON and to text, for the tests of what reads other people's files.
import { random } from 'bochner';

/** `BOCHNER_FUZZ=50` makes each such test try 50 times as many inputs. */
export const rounds = (count) => Array.from({ length: count * (process.env.BOCHNER_FUZZ ?? 1) }, (_, seed) => seed);

const ODD = [
  ...[null, true, 0, -1, 0.5, 3, 1e9, 1e308, -1e308, 5e-324, '', '1e9', 'constructor', '<b>\ud800\0', 'x '.repeat(1e4)],
  ...[[], [[]], [null], [1e308, -1e308], [1, 1], {}, { length: 1e9 }, { toString: 1 }, { expr: 'alert(1)' }],
];

function chooser(seed) {
  const source = random(seed);
  return (list) => list[Math.floor(source.uniform() * list.length)];
}

/** Each holder with a key in it. A long list counts for its ends only. */
function placesIn(value) {
  if (typeof value !== 'object' || value === null) return [];
  const keys = Object.keys(value);
  return (Array.isArray(value) && keys.length > 4 ? [keys[0], keys.at(-1)] : keys).flatMap((key) => [
    [value, key],
    ...placesIn(value[key]),
  ]);
}

/** A copy in which one to three parts are dropped, repeated, swapped or replaced. */
export function damaged(value, seed) {
  const choose = chooser(seed);
  const copy = structuredClone(value);
  const places = placesIn(copy);
  for (let count = choose([1, 1, 2, 3]); count > 0; count--) {
    const [[holder, key], [other, otherKey]] = [choose(places), choose(places)];
    const old = holder[key];
    const odd = choose(ODD);
    const repeated = Array.isArray(old) ? Array(choose([2, 30, 3000])).fill(old[0]) : odd;
    const cut = typeof old === 'string' ? old.slice(0, old.length >> 1) : odd;
    const made = JSON.stringify(choose([odd, odd, repeated, cut, other[otherKey], undefined]));
    holder[key] = made && made.length < 1e6 ? JSON.parse(made) : undefined;
  }
  return JSON.parse(JSON.stringify(copy));
}

/** The text with a short stretch dropped, copied elsewhere, or repeated up to `longest` characters. */
export function garbled(text, seed, longest = 20_000) {
  const choose = chooser(seed);
  const place = () => choose([...Array(text.length).keys()]);
  const [at, from] = [place(), place()];
  const stretch = text.slice(at, at + choose([1, 1, 2, 3, 8, 30]));
  const middle = choose(['', text.slice(from, from + 12), stretch.repeat(longest / stretch.length)]);
  return text.slice(0, at) + middle + choose([text.slice(at + stretch.length), text.slice(at + stretch.length), '']);
}
