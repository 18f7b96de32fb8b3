import type { Content } from '../protocol/wire.js';

const BATCH_MS = 50;

export type Publish = (name: string, content: Content) => void;

/** Joins bursts of printed text into few messages, since the Jupyter server drops output past 1,000 messages a second. */
export function batchStreams(send: Publish): { publish: Publish; flush(): void } {
  let pending: { name: unknown; text: string } | undefined;
  let timer: NodeJS.Timeout | undefined;

  function flush(): void {
    clearTimeout(timer);
    if (pending) send('stream', pending);
    pending = undefined;
  }

  function publish(name: string, content: Content): void {
    if (name !== 'stream' || content.name !== pending?.name) flush();
    if (name !== 'stream') return send(name, content);
    if (!pending) timer = setTimeout(flush, BATCH_MS);
    pending = { name: content.name, text: `${pending?.text ?? ''}${content.text}` };
  }

  return { publish, flush };
}
