// Brings a published page to life.
import type { Cells } from '../payload.js';
import { button, element } from './dom.js';
import { Session } from './session.js';
import { unpack } from './unpack.js';
import { followTheme, wakeWidgets } from './widgets.js';

function addControls({ cells }: Cells): void {
  const stop = button('Stop', 'Stop what is running', () => session.stop());
  const all = button('Run all', 'Run every cell from the top', () => session.run());
  const reset = button('Reset', "Go back to the author's code and outputs", () => session.reset());
  const controls = element('div', 'controls', all, stop, reset);
  function showBusy(isBusy: boolean): void {
    all.disabled = isBusy;
    stop.disabled = !isBusy;
  }
  const session = new Session(cells, showBusy);
  showBusy(false);
  document.body.append(controls);
}

async function start(): Promise<void> {
  const cells: Cells = JSON.parse(await unpack('bochner-cells'));
  followTheme();
  if (document.querySelector('.input')) addControls(cells);
  wakeWidgets(cells.widgets);
  document.documentElement.classList.add('ready');
}

void start();
