// Times the features of a signal. `python bench/features.py` times antropy on the same process.
import { arma, higuchiDimension, lempelZiv, relativeBandPower, sampleEntropy } from 'bochner';

// An alpha rhythm on a red background, at 256 Hz.
const process = arma({ ar: [1.9, -1.25, 0.3], fs: 256 });
const features = { higuchiDimension, lempelZiv, sampleEntropy, relativeBandPower };

function bestMilliseconds(work) {
  let best = Infinity;
  for (const end = performance.now() + 1000; performance.now() < end;) {
    const start = performance.now();
    work();
    best = Math.min(best, performance.now() - start);
  }
  return Number(best.toPrecision(2));
}

const rows = [1280, 100_000, 1_000_000].map((length) => {
  const signal = process.simulate({ length });
  const times = Object.entries(features).map(([name, feature]) => [name, bestMilliseconds(() => feature(signal))]);
  return { length, ...Object.fromEntries(times) };
});
console.log('Milliseconds, the best of a second of runs');
console.table(rows);
