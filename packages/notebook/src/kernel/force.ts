// Bochner's own loops stop at their next checkpoint, but a user's loop has none. If the cell is still running after a
// grace period, the inspector ends it, which unlike a signal also works after an `await`.
import { Session } from 'node:inspector/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { framesOf, isUsers } from './frames.js';

const GRACE_MS = 400;
const RETRY_MS = 100;

// A module that is stopped while it loads stays broken, and so may the compiler.
const MUST_FINISH = /node:internal\/modules|typescript-for-tslab/;

const READ_STACK = `((limit) => {
  Error.stackTraceLimit = Infinity;
  const { stack } = new Error();
  Error.stackTraceLimit = limit;
  return stack;
})(Error.stackTraceLimit)`;
const FRAMES_OF_READING = 2;

let inspector: Session | undefined;

function mainThread(): Session {
  if (!inspector) {
    inspector = new Session();
    inspector.connectToMainThread();
  }
  return inspector;
}

async function canBeStopped(): Promise<boolean> {
  const { result } = await mainThread().post('Runtime.evaluate', { expression: READ_STACK });
  const frames = framesOf(String(result.value))
    .slice(FRAMES_OF_READING)
    .filter((frame) => !frame.includes('at async '));
  const innermost = frames.find((frame) => MUST_FINISH.test(frame) || isUsers(frame));
  return frames.length > 0 && !MUST_FINISH.test(innermost ?? '');
}

export async function stopByForce(isRunning: () => boolean): Promise<void> {
  for (await sleep(GRACE_MS); isRunning(); await sleep(RETRY_MS)) {
    // The inspector refuses while an earlier stop is under way.
    const stop = async (): Promise<unknown> =>
      (await canBeStopped()) && isRunning() && mainThread().post('Runtime.terminateExecution');
    await stop().catch(() => {});
  }
}
