// The explorer in a browser. It needs no kernel and no server.
import { unpack } from '../../values.js';
import { type Figure, mountFigure, type Widget } from '../../widgets/index.js';
import { createBar, createButton, element } from '../../widgets/toolbar.js';
import { readExplorer } from '../check.js';
import { codeOf } from '../code.js';
import type { Explorer, Subject } from '../explorer.js';
import type { Reply } from '../worker.js';
import { createCodeBox } from './code-box.js';
import { type Control, modelControls, networkControls, stretchControls } from './controls.js';
import { Engine } from './engine.js';
import { createRow, createStrip, type Field } from './fields.js';

export { EXPLORER_MIME_TYPE } from '../explorer.js';

type Settings = Subject['settings'];

const TEXT_STYLE = 'font: 12px var(--jp-ui-font-family, sans-serif); color: var(--jp-ui-font-color1, CanvasText)';
const REHEARSAL_MS = 800;
const ERROR_COLOUR = 'var(--jp-error-color1, #d32f2f)';
const columns = (width: number): string =>
  `display: grid; grid-template-columns: repeat(auto-fit, minmax(min(${width}px, 100%), 1fr)); align-items: start`;

/** The controls, in groups that stand side by side where there is room. */
function fieldsOf(subject: Subject, choose: Parameters<typeof createRow<Settings>>[1]): Field<Settings>[][] {
  const rows = (controls: unknown[]): Field<Settings>[] =>
    controls.map((control) => createRow(control as Control<Settings>, choose));
  if (subject.type === 'network') return networkControls(subject).map(rows);
  const strip = createStrip(unpack(subject.values)) as Field<Settings>;
  return [rows(modelControls(subject)), [strip, ...rows(stretchControls(subject))]];
}

/** Settings that run the code which the controls will need. Activations without a closed form have code of their own. */
function rehearsalsOf({ type, settings }: Subject): Settings[] {
  if (type === 'network') return [{ ...settings }, { ...settings, activation: 'tanh', depth: 1 }];
  const { first, last } = settings;
  return [1, 0.9, 0.8].map((share) => ({ ...settings, last: Math.round(first + share * (last - first)) }));
}

async function mount(host: HTMLElement, explorer: Explorer): Promise<{ dispose(): void }> {
  const { subject } = explorer;
  let { settings } = subject;
  const widgets: Widget[] = [];
  const stages = explorer.figures.map(() => element('div', 'min-width: 0'));
  const figures = element('div', `${columns(250)}; gap: 0 8px`, ...stages);
  const status = Object.assign(element('span', '', explorer.summary), { role: 'status' });
  const code = createCodeBox(() => codeOf({ ...subject, settings } as Subject));

  function setState(state: 'ready' | 'busy' | 'failed'): void {
    root.dataset.state = state;
    figures.ariaBusy = String(state === 'busy');
    // The delay keeps quick changes from flickering.
    figures.style.transition = state === 'busy' ? 'opacity 0.2s 0.3s' : 'none';
    figures.style.opacity = state === 'ready' ? '1' : '0.35';
  }

  function report(text: string, isError: boolean): void {
    status.textContent = text;
    status.style.color = isError ? ERROR_COLOUR : '';
  }

  const redraw = (next: Figure[]): Promise<unknown> =>
    Promise.all(widgets.map((widget, index) => widget.update(next[index])));

  async function show(reply: Reply, shown: Settings): Promise<void> {
    if ('error' in reply) {
      if (shown !== settings) return;
      report(reply.error, true);
      return setState('failed');
    }
    report(reply.summary, false);
    await redraw(reply.figures);
    if (shown === settings) setState('ready');
  }

  // Code is slow until it has run a few times, so the worker rehearses while the pointer is on its way to a control.
  const rehearsals = rehearsalsOf(subject);
  let [rehearsed, rehearseUntil] = [0, 0];
  const rehearse = (): void => engine.request(rehearsals[rehearsed++ % rehearsals.length]);
  const engine = new Engine(subject, (reply, shown) => {
    if (!rehearsals.includes(shown))
      return void show(reply, shown).catch((error: Error) => show({ error: error.message }, shown));
    if (performance.now() < rehearseUntil) rehearse();
    // Drawing the same figures again is the page's rehearsal.
    if (shown === rehearsals[0] && settings === subject.settings && 'figures' in reply)
      redraw(reply.figures).catch(() => {});
  });

  function wake(): void {
    if (engine.isAwake) return;
    rehearseUntil = performance.now() + REHEARSAL_MS;
    rehearse();
  }

  function apply(next: Settings): void {
    [settings, rehearseUntil] = [next, 0];
    for (const field of groups.flat()) field.show(settings);
    code.close();
    setState('busy');
    engine.request(settings);
  }

  const groups = fieldsOf(subject, (change) => apply({ ...settings, ...change(settings) } as Settings));
  const controls = createBar(...groups.map((group) => element('div', '', ...group.map(({ node }) => node))));
  controls.style.cssText = `${columns(245)}; gap: 0 16px`;
  for (const field of groups.flat()) field.show(settings);
  for (const event of ['pointerenter', 'focusin']) controls.addEventListener(event, wake);
  const panel = element(
    'div',
    'margin-bottom: 6px; padding: 3px; border: 1px solid #8884; border-radius: 4px',
    controls,
    createBar(
      code.button,
      createButton('Reset', () => apply({ ...subject.settings })),
      status,
    ),
    code.node,
    ...[explorer.warnings]
      .flat()
      .slice(0, 10)
      .flatMap((warning) => (typeof warning === 'string' ? element('div', 'padding: 0 6px 4px', warning) : [])),
  );
  const root = element('div', `${TEXT_STYLE}; max-width: ${stages.length > 1 ? 1200 : 900}px`, panel, figures);
  Object.assign(root, { role: 'group', ariaLabel: `Explorer of a ${subject.type}` });

  function dispose(): void {
    engine.dispose();
    for (const widget of widgets.splice(0)) widget.dispose();
    root.remove();
  }

  host.replaceChildren(root);
  panel.inert = true;
  try {
    for (const [index, figure] of explorer.figures.entries())
      widgets.push(await mountFigure(stages[index], figure, { compact: stages.length > 1 }));
  } catch (error) {
    dispose();
    throw error;
  }
  panel.inert = false;
  setState('ready');
  return { dispose };
}

/** Shows an explorer's stored data in `host`. If they are not sound, it says why instead. */
export async function mountExplorer(host: HTMLElement, data: unknown): Promise<{ dispose(): void }> {
  try {
    return await mount(host, readExplorer(data));
  } catch (error) {
    const reason = (error as Error).message.replace(/^explore: /, '').slice(0, 300);
    host.replaceChildren(
      Object.assign(element('div', TEXT_STYLE, `This explorer cannot be shown: ${reason}`), { role: 'alert' }),
    );
    return { dispose: () => host.replaceChildren() };
  }
}
