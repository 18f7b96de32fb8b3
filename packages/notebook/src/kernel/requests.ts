// The kernel's main thread: it answers the requests that need the compiler or the variables.
import { Interrupted, watchInterruptFlag } from '@bochner/numerics';
import type { Content } from '../protocol/wire.js';
import { Cells } from './cells.js';
import { editingRequests } from './editing.js';
import { failureOf } from './failure.js';
import type { ToCells, ToSockets } from './link.js';
import { redirectStreams } from './output.js';
import type { Publish } from './publisher.js';

/** Gives the function that takes the socket thread's messages. */
export function startServing(send: (message: ToSockets) => void, interrupted: Int32Array): (message: ToCells) => void {
  const publish: Publish = (name, content) => send({ type: 'publish', name, content });
  watchInterruptFlag(interrupted);
  const cells = new Cells(publish);
  const handlers = new Map<string, (content: Content) => Content | Promise<Content>>([
    ['execute_request', (content) => cells.execute(content)],
    ...Object.entries(editingRequests(cells.editor)),
  ]);

  async function reply(name: string, content: Content): Promise<Content> {
    try {
      if (!handlers.has(name)) throw new Error(`The Bochner kernel does not answer ${name}.`);
      return await handlers.get(name)!(content);
    } catch (error) {
      return { status: 'error', ...failureOf(error) };
    }
  }

  redirectStreams(publish);
  process.on('SIGINT', () => cells.interrupt());
  // An error in a timer or a forgotten promise must not cost the user every variable.
  process.on('uncaughtException', (error) => {
    if (!(error instanceof Interrupted)) console.error(failureOf(error).traceback.join('\n'));
  });

  return (message) => {
    if (message.type === 'interrupt') cells.interrupt();
    else void reply(message.name, message.content).then((content) => send({ type: 'reply', content }));
  };
}
