import { runTiles } from '@bochner/numerics';

// While a worker loads and compiles this package it slows the caller by some 40 ms, which only this much work repays.
const WORTH_WARMING_NS = 1.5e8;

let workSoFarNs = 0;

/** As `runTiles`, but on this thread alone until enough work has come. */
export const runTilesWhenWarm: typeof runTiles = (task, input, workload) => {
  workSoFarNs += workload.nanoseconds;
  runTiles(task, input, workSoFarNs > WORTH_WARMING_NS ? workload : { ...workload, nanoseconds: 0 });
};
