// How threads share a pass through some layers. With few examples, each takes some of a layer's units, whose weights
// then stay in its cache. With many, each takes a few examples at a time through all the layers.
import { checkpoint, rangeOfTile, repeatedTiles, type Task } from '@bochner/numerics';

export type Range = [first: number, count: number];

/** The work of one layer. */
export interface Step {
  /** How many units there are to share out. */
  units: number;
  nanoseconds: number;
  /** The arrays that it reads or writes, and that change between runs. */
  changing: Float64Array[];
}

export interface Division<Own extends Step> {
  steps: Own[];
  rows: number;
  byRows: boolean;
  tiles: number;
}

const ROWS_AT_ONCE = 192;

/** Calls `work` for the parts of each step that fall to a tile. */
export function forEachPart<Own extends Step>(
  { steps, rows, byRows, tiles }: Division<Own>,
  tile: number,
  work: (step: Own, rows: Range, units: Range) => void,
): void {
  if (!byRows) return steps.forEach((step) => work(step, [0, rows], rangeOfTile(step.units, tiles, tile)));
  const [first, count] = rangeOfTile(rows, tiles, tile);
  const together = Math.ceil(count / Math.ceil(count / ROWS_AT_ONCE));
  for (let top = first; top < first + count; top += together) {
    checkpoint();
    for (const step of steps) work(step, [top, Math.min(together, first + count - top)], [0, step.units]);
  }
}

export function isBetterByRows(rows: number, steps: readonly Step[]): boolean {
  return rows > ROWS_AT_ONCE && steps.every(({ units }) => rows > units);
}

/** A function that runs the steps in turn. A step of no `nanoseconds` must stay on the calling thread. */
export function repeatedSteps<Own extends Step>(
  task: Task<Division<Own>>,
  all: Own[],
  rows: number,
  byRows: boolean,
): () => void {
  const runs = (byRows ? [all] : all.map((step) => [step])).map((steps) =>
    repeatedTiles<Omit<Division<Own>, 'tiles'>>(
      task,
      { steps, rows, byRows },
      {
        label: 'Network',
        length: byRows ? rows : steps[0].units,
        nanoseconds: steps.every(({ nanoseconds }) => nanoseconds > 0)
          ? steps.reduce((total, { nanoseconds }) => total + nanoseconds, 0)
          : 0,
        changing: steps.flatMap(({ changing }) => changing),
      },
    ),
  );
  return () => {
    for (const run of runs) run();
  };
}
