// The web worker of a published page.
import { setProgressDisplay } from '@bochner/numerics';
import { toLiveData, withNames } from '@bochner/views/live';
import { inspect } from 'node-inspect-extracted';
import type { Ending, FromWorker, PageCell, ToWorker } from '../payload.js';
import { Cells } from './cells.js';
import { captureConsole } from './console.js';
import { createRequire } from './library.js';
import { Unavailable } from './unavailable.js';

const send = (message: FromWorker): void => postMessage(message);
const printing = captureConsole(send);
let cells: Cells;

const described = (thrown: unknown): string =>
  thrown instanceof Error
    ? `${thrown.name}: ${thrown.message.replace(/\$(shared|imports)\./g, '')}`
    : `Uncaught ${inspect(thrown)}`;

async function run(index: number, cell: PageCell): Promise<Ending> {
  printing.startCell();
  try {
    const [value] = await cells.run(index, cell).finally(printing.flush);
    if (value !== undefined)
      send({ type: 'value', data: toLiveData(withNames(value, cells.variables)) ?? { 'text/plain': inspect(value) } });
    return { status: 'ok' };
  } catch (thrown) {
    if (thrown instanceof Unavailable) return { status: 'unavailable', message: thrown.message };
    return { status: 'error', message: described(thrown) };
  }
}

setProgressDisplay({
  show: (text) => send({ type: 'progress', text }),
  clear: () => send({ type: 'progress', text: '' }),
});

// An error in a timer or a forgotten promise must not cost the reader every variable.
addEventListener('error', (event) => (event.preventDefault(), console.error(described(event.error))));
addEventListener('unhandledrejection', (event) => (event.preventDefault(), console.error(described(event.reason))));

addEventListener('message', async ({ data: message }: MessageEvent<ToWorker>) => {
  if (message.type === 'data') cells = new Cells(createRequire(message.data));
  else send({ type: 'end', ending: await run(message.index, message.cell) });
});
