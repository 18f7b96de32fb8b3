import { dot, mean, tabulate } from '@bochner/numerics';

/** Numbers in their order, and texts as a person would sort them. Ties keep their places. */
export function labelOrder(count: number, labels?: readonly (number | string)[]): number[] {
  const order = Array.from({ length: count }, (_, index) => index);
  if (!labels) return order;
  const collator = new Intl.Collator('en', { numeric: true });
  const sorted = [...new Set(labels)].sort((a, b) =>
    typeof a === 'number' && typeof b === 'number' ? a - b : collator.compare(String(a), String(b)),
  );
  const ranks = new Map(sorted.map((label, rank) => [label, rank]));
  return order.sort((a, b) => ranks.get(labels[a])! - ranks.get(labels[b])!);
}

/** The cosines between the profiles, once the mean of each and the mean profile are taken off. */
function likenesses(profiles: Float64Array[]): Float64Array[] {
  const common = profiles[0].map((_, at) => mean(tabulate(profiles.length, (row) => profiles[row][at])));
  const units = profiles.map((profile) => {
    const own = profile.map((value, at) => value - common[at]);
    const centre = mean(own);
    const centred = own.map((value) => value - centre);
    const norm = Math.sqrt(dot(centred, centred));
    return centred.map((value) => value / norm || 0);
  });
  return units.map((unit) => tabulate(units.length, (other) => dot(unit, units[other])));
}

/** An order that keeps alike profiles together: average linkage, with each two clusters joined at their likest ends. */
export function clusterOrder(profiles: Float64Array[]): number[] {
  const likeness = likenesses(profiles);
  const linkage = likeness.map((row) => row.slice());
  const clusters = new Map(profiles.map((_, index) => [index, [index]]));
  while (clusters.size > 1) {
    const alive = [...clusters.keys()];
    let [a, b] = alive;
    for (const i of alive) for (const j of alive) if (i < j && linkage[i][j] > linkage[a][b]) [a, b] = [i, j];
    const [left, right] = [clusters.get(a)!, clusters.get(b)!];
    for (const other of alive) {
      const total = left.length * linkage[a][other] + right.length * linkage[b][other];
      linkage[a][other] = linkage[other][a] = total / (left.length + right.length);
    }
    const joins = [left, left.toReversed()].flatMap((first) =>
      [right, right.toReversed()].map((second) => [first, second]),
    );
    const fit = ([first, second]: number[][]): number => likeness[first.at(-1)!][second[0]];
    clusters.set(a, joins.reduce((best, join) => (fit(join) > fit(best) ? join : best)).flat());
    clusters.delete(b);
  }
  return [...clusters.values()][0];
}
