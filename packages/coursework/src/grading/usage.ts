import { readdirSync, readFileSync } from 'node:fs';

export interface Usage {
  bytes: number;
  processes: number;
  /** For how long one of them was ready to run, and got no processor. */
  queuedMs: number;
}

function textIn(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** Of a process and all that it has started. Linux only: elsewhere, and for one that has ended, it is zero. */
export function usageOf(pid: number | string): Usage {
  try {
    const own = {
      bytes: 1024 * Number(/^VmRSS:\s*(\d+)/m.exec(textIn(`/proc/${pid}/status`))?.[1] ?? 0),
      processes: 1,
      queuedMs: Number(textIn(`/proc/${pid}/schedstat`).split(' ')[1] ?? 0) / 1e6,
    };
    return readdirSync(`/proc/${pid}/task`)
      .flatMap((thread) => textIn(`/proc/${pid}/task/${thread}/children`).match(/\d+/g) ?? [])
      .map(usageOf)
      .reduce(
        (total, child) => ({
          bytes: total.bytes + child.bytes,
          processes: total.processes + child.processes,
          queuedMs: Math.max(total.queuedMs, child.queuedMs),
        }),
        own,
      );
  } catch {
    return { bytes: 0, processes: 0, queuedMs: 0 };
  }
}
