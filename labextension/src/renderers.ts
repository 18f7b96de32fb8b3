import { EXPLORER_MIME_TYPE } from '@bochner/views/explorer';
import { FIGURE_MIME_TYPE } from '@bochner/views/figure';
import type { IRenderMime } from '@jupyterlab/rendermime-interfaces';
import { Widget } from '@lumino/widgets';

interface Mounted {
  dispose(): void;
}

interface Output {
  name: string;
  mimeType: string;
  /** Vega loads with the first output, and not with JupyterLab. */
  load(): Promise<(host: HTMLElement, data: never) => Promise<Mounted>>;
}

const OUTPUTS: Output[] = [
  {
    name: 'figure',
    mimeType: FIGURE_MIME_TYPE,
    load: async () => (await import('@bochner/views/widgets')).mountFigure,
  },
  {
    name: 'explorer',
    mimeType: EXPLORER_MIME_TYPE,
    load: async () => (await import('@bochner/views/explorer-widget')).mountExplorer,
  },
];

/**
 * JupyterLab's shortcuts would take the arrow keys from a control that has the focus. Only a mark on that very element
 * stops them, and it is left off for saving, running and leaving.
 */
function leaveKeysToControls({ target, key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): void {
  if (!(target instanceof Element) || !target.parentElement?.closest('.bochner-figure, .bochner-explorer')) return;
  const isJupyters = ctrlKey || metaKey || key === 'Escape' || (shiftKey && key === 'Enter');
  target.toggleAttribute('data-lm-suppress-shortcuts', !isJupyters);
}

window.addEventListener('keydown', leaveKeysToControls, { capture: true });

class Renderer extends Widget implements IRenderMime.IRenderer {
  readonly #output: Output;
  #mounted?: Mounted;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(output: Output) {
    super();
    this.#output = output;
    this.addClass(`bochner-${output.name}`);
  }

  /** An output that is updated quickly is drawn in turn, so that each drawing is disposed of. */
  renderModel(model: IRenderMime.IMimeModel): Promise<void> {
    const drawn = this.#turn.then(() => this.#draw(model));
    this.#turn = drawn.catch(() => {});
    return drawn;
  }

  async #draw(model: IRenderMime.IMimeModel): Promise<void> {
    const mount = await this.#output.load();
    if (this.isDisposed) return;
    this.#mounted?.dispose();
    this.#mounted = await mount(this.node, model.data[this.#output.mimeType] as never);
    if (this.isDisposed) this.#mounted.dispose();
  }

  override dispose(): void {
    this.#mounted?.dispose();
    super.dispose();
  }
}

export default OUTPUTS.map((output): IRenderMime.IExtension => ({
  id: `@bochner/labextension:${output.name}`,
  description: `Shows Bochner's ${output.name}s.`,
  // These outputs are data only, so they are safe in a notebook that is not trusted.
  rendererFactory: { safe: true, mimeTypes: [output.mimeType], createRenderer: () => new Renderer(output) },
  rank: 0,
  dataType: 'json',
}));
