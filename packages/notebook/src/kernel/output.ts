import { randomUUID } from 'node:crypto';
import { StringDecoder } from 'node:string_decoder';
import type { ProgressDisplay } from '@bochner/numerics';
import type { Publish } from './publisher.js';

export function redirectStreams(publish: Publish): void {
  for (const name of ['stdout', 'stderr'] as const) {
    // Node makes a pipe non-blocking, also for the launcher that shares it, whose output would then be cut short.
    (process[name] as { _handle?: { setBlocking?(isBlocking: boolean): void } })._handle?.setBlocking?.(true);
    // A character may be split between two writes.
    const decoder = new StringDecoder();
    process[name].write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
      publish('stream', { name, text: decoder.write(Buffer.from(chunk)) });
      const written = rest.at(-1);
      if (typeof written === 'function') queueMicrotask(() => written());
      return true;
    };
  }
}

/** A progress bar as one output that is updated in place, and emptied at the end. */
export function progressBar(publish: Publish): ProgressDisplay & { startCell(): void } {
  let id: string | undefined;
  function show(line: string): void {
    const name = id ? 'update_display_data' : 'display_data';
    id ??= randomUUID();
    publish(name, { data: { 'text/plain': line }, metadata: {}, transient: { display_id: id } });
  }
  return { show, clear: () => id && show(''), startCell: () => (id = undefined) };
}
