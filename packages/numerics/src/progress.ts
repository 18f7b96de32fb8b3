import { platform } from '#platform';
import { checkpoint } from './interrupt.js';

/** Where progress is shown. `show` is called only for work that has already taken a second. */
export interface ProgressDisplay {
  show(line: string): void;
  clear(): void;
}

const QUIET_MS = 1000;
const REFRESH_MS = 200;
const BAR_LENGTH = 24;

let display: ProgressDisplay | undefined;
/** Brings the bar of the outermost work up to date. */
let refresh: (() => void) | undefined;

export function setProgressDisplay(replacement: ProgressDisplay): void {
  display = replacement;
}

/** Forgets work that was ended by force, which skips its own clean-up. */
export function resetProgress(): void {
  refresh = undefined;
}

function progressLine(label: string, fraction: number, elapsedMs: number): string {
  const bar = '█'.repeat(Math.round(fraction * BAR_LENGTH)).padEnd(BAR_LENGTH, '░');
  const left = fraction > 0 ? `, ${Math.ceil((elapsedMs * (1 - fraction)) / fraction / 1000)} s left` : '';
  return `${label} ${bar} ${Math.floor(100 * fraction)}%${left}`;
}

/** Runs `work`, which calls `report` with the fraction done. Each report is also a checkpoint. Only the outermost work shows. */
export function withProgress<T>(label: string, work: (report: (fraction: number) => void) => T): T {
  if (refresh) return work(refresh);
  const target = display ?? platform.progressDisplay;
  const start = performance.now();
  let due = start + QUIET_MS;
  let shown = false;
  let fraction = 0;
  const update = (refresh = () => {
    checkpoint();
    const now = performance.now();
    if (now < due) return;
    due = now + REFRESH_MS;
    shown = true;
    target.show(progressLine(label, fraction, now - start));
  });
  try {
    return work((done) => {
      fraction = done;
      update();
    });
  } finally {
    refresh = undefined;
    if (shown) target.clear();
  }
}
