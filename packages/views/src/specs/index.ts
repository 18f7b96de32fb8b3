import type { Figure } from '../figure.js';
import { zoomed } from '../scenes/axes.js';
import { reading, sceneOf } from '../scenes/index.js';
import type { Layer, Panel, Scene } from '../scenes/scene.js';
import { axisSpec } from './axis.js';
import { type Bindings, CompactBindings } from './bindings.js';
import { layOut, SPACING, widthOf } from './layout.js';
import { legendSpecs } from './legend.js';
import { layerSpec } from './marks.js';
import { rasterSpecs } from './raster.js';
import { colourOf, configOf, inks, type Look, PAGE_WIDTH, PRINT, type Spec, wrap } from './style.js';

const MOST_CAPTION_LINES = 60;

/** Guides lie beneath the curves, and peaks above them. */
const depthOf = ({ mark, tone }: Layer): number => (tone === 'grey' ? 0 : mark === 'peaks' ? 2 : 1);

/** Tooltips and zooming for renderers other than our widget. */
function withPointer(specs: Spec[], layers: Layer[], panel: Panel, index: number): Spec[] {
  // Vega-Lite puts a tooltip's titles into an expression.
  const safe = (title: string): string => title.replace(/["\\\n\r\u2028\u2029]/g, ' ');
  const tooltip = (['x', 'y'] as const).map((field) => ({
    field,
    type: 'quantitative',
    title: safe(panel[field].title),
    format: '.6~g',
  }));
  const targets = { mark: { type: 'circle', size: 80, fillOpacity: 0, clip: true }, encoding: { tooltip } };
  const encodings = (['x', 'y'] as const).filter((field) => panel[field].link);
  const params = [{ name: `zoom${index}`, select: { type: 'interval', encodings }, bind: 'scales' }];
  const first = layers.findIndex(({ describe }) => describe);
  return specs.map((spec, place) =>
    layers[place].describe
      ? { ...spec, layer: [...(spec.layer as Spec[]), place === first ? { ...targets, params } : targets] }
      : spec,
  );
}

export function specOf(figure: Figure, scene: Scene, look: Look, bind: Bindings): Spec {
  const { style = {} } = figure;
  const width = look.width ?? widthOf(style, PAGE_WIDTH);
  const { across, frames } = layOut(scene.panels, width, style);
  const colour = (layer: Layer): string => colourOf(layer, scene.palette, look, style);
  const concat = scene.panels.map((panel, index) => {
    const frame = frames[index];
    const place = { panel, frame, look, bind };
    const layers = panel.layers.toSorted((a, b) => depthOf(a) - depthOf(b));
    const marks = layers.map((layer) => layerSpec(layer, panel.raster ? '#222222' : colour(layer), place));
    const x = axisSpec('x', panel.x, frame.width, !panel.raster, bind);
    const y = axisSpec('y', panel.y, frame.height, !panel.raster, bind);
    // Panels that share their colours have a bar in their last row only.
    const below = scene.panels.slice(across * (Math.floor(index / across) + 1));
    const text = panel.title && bind.value(wrap(panel.title, frame.width + 20, 6.8));
    return {
      ...(text
        ? { title: { text, fontSize: 12, fontWeight: 'normal', anchor: 'middle', frame: 'group', offset: 6 } }
        : {}),
      width: frame.width,
      height: frame.height,
      encoding: { x: { field: 'x', type: 'quantitative' }, y: { field: 'y', type: 'quantitative' } },
      layer: [
        { data: { values: [] }, mark: 'point', encoding: { x, y } },
        ...(panel.raster
          ? rasterSpecs(panel.raster, place, !below.some(({ raster }) => raster?.paint === panel.raster!.paint))
          : []),
        ...(bind.picksTicks ? withPointer(marks, layers, panel, index) : marks),
        ...(index === 0 && style.legend !== false ? legendSpecs(scene, colour, width) : []),
      ],
    };
  });
  const heading = wrap(String(figure.title), width - 20, 8.6);
  const captions = scene.captions.flatMap((caption) => wrap(caption, width - 20));
  if (captions.length > MOST_CAPTION_LINES) captions.splice(MOST_CAPTION_LINES, Infinity, '…');
  const title =
    heading.length > 0
      ? { text: bind.value(heading), ...(captions.length > 0 && { subtitle: bind.value(captions) }) }
      : captions.length > 0 && {
          text: bind.value(captions),
          fontSize: 11,
          fontWeight: 'normal',
          color: inks(look).caption,
        };
  return {
    $schema: 'https://vega.github.io/schema/vega-lite/v5.json',
    ...(title && { title }),
    background: inks(look).paper,
    params: bind.params,
    columns: across,
    spacing: SPACING,
    resolve: { scale: { fill: 'independent' } },
    concat,
    config: configOf(look),
  };
}

/** The figure as a Vega-Lite spec. */
export function toVegaLite(figure: Figure, look: Look = PRINT, bind: Bindings = new CompactBindings()): Spec {
  return reading(() => {
    const scene = zoomed(sceneOf(figure, look.choices), look.zooms ?? {});
    const spec = specOf(figure, scene, look, bind);
    return { ...spec, description: String(figure.description) };
  });
}
