import { Session } from 'node:inspector';
import { SIGNAL } from './link.js';

const GRACE_MS = 500;

let timer: NodeJS.Timeout | undefined;
let inspector: Session | undefined;

function terminateCell(): void {
  if (!inspector) {
    inspector = new Session();
    inspector.connectToMainThread();
  }
  inspector.post('Runtime.terminateExecution');
}

/**
 * Bochner's own loops stop at their next checkpoint, but a user's loop has none. If the cell is still running after a
 * grace period, the inspector ends it, which unlike a signal also works after an `await`.
 */
export function stopByForceUnlessFinished(signals: Int32Array): void {
  timer ??= setInterval(() => Atomics.load(signals, SIGNAL.inUserCode) && terminateCell(), GRACE_MS);
}

export function cellFinished(): void {
  clearInterval(timer);
  timer = undefined;
}
