import { readdirSync, readFileSync } from 'node:fs';

export interface Usage {
  bytes: number;
  processes: number;
}

/** The memory of a process and all that it has started. Linux only: elsewhere, and for one that has ended, it is zero. */
export function usageOf(pid: number | string): Usage {
  try {
    const kilobytes = /^VmRSS:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0;
    return readdirSync(`/proc/${pid}/task`)
      .flatMap((thread) => childrenOf(`/proc/${pid}/task/${thread}`))
      .map(usageOf)
      .reduce((total, child) => ({ bytes: total.bytes + child.bytes, processes: total.processes + child.processes }), {
        bytes: 1024 * Number(kilobytes),
        processes: 1,
      });
  } catch {
    return { bytes: 0, processes: 0 };
  }
}

function childrenOf(thread: string): string[] {
  try {
    return readFileSync(`${thread}/children`, 'utf8').match(/\d+/g) ?? [];
  } catch {
    return [];
  }
}
