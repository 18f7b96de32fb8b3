// `bochner psd` on the sunspots beside a statsmodels script, from the start of the process to the answer.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { python } from './python.js';

const here = (file) => fileURLToPath(new URL(file, import.meta.url));
const data = here('../packages/datasets/data/sunspots.csv');

// It gives the peak alone, with no interval.
const SCRIPT = `
import sys, numpy as np
from statsmodels.tsa.ar_model import ar_select_order
x = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)[:, 1]
a = ar_select_order(x, 24).model.fit().params[1:]
print(4096 / np.argmin(abs(np.fft.rfft(np.r_[1, -a], 4096))))`;

function medianSeconds(command, ...args) {
  const times = Array.from({ length: 7 }, () => {
    const start = performance.now();
    execFileSync(command, args);
    return (performance.now() - start) / 1000;
  });
  return times.sort((a, b) => a - b)[3];
}

const [own, peer] = [
  medianSeconds(process.execPath, here('../bin/bochner.js'), 'psd', data),
  medianSeconds(python, '-c', SCRIPT, data),
];
console.log(
  `bochner psd: ${own.toFixed(2)} s. statsmodels: ${peer.toFixed(2)} s. Times faster: ${(peer / own).toFixed(1)}.`,
);
