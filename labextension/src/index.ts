import { FIGURE_MIME_TYPE } from '@bochner/views/figure';
import type { Figure, Widget as Mounted } from '@bochner/views/widgets';
import type { IRenderMime } from '@jupyterlab/rendermime-interfaces';
import { Widget } from '@lumino/widgets';

class FigureRenderer extends Widget implements IRenderMime.IRenderer {
  #mounted?: Mounted;

  async renderModel(model: IRenderMime.IMimeModel): Promise<void> {
    this.addClass('bochner-figure');
    // Vega loads with the first figure, and not with JupyterLab.
    const { mountFigure } = await import('@bochner/views/widgets');
    this.#mounted?.dispose();
    this.#mounted = await mountFigure(this.node, model.data[FIGURE_MIME_TYPE] as unknown as Figure);
    if (this.isDisposed) this.#mounted.dispose();
  }

  override dispose(): void {
    this.#mounted?.dispose();
    super.dispose();
  }
}

const extension: IRenderMime.IExtension = {
  id: '@bochner/labextension:figure',
  description: "Draws Bochner's interactive figures.",
  // A figure is data only, so it is safe to draw in a notebook that is not trusted.
  rendererFactory: { safe: true, mimeTypes: [FIGURE_MIME_TYPE], createRenderer: () => new FigureRenderer() },
  rank: 0,
  dataType: 'json',
};

export default extension;
