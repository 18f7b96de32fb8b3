// Draws scenes on a canvas. Compiling a spec takes several times as long as drawing it, so the spec's data, ranges and
// titles are kept outside it, and a scene of the same shape as the last only replaces those.
import type { Mark, Spec as VegaSpec, View } from 'vega';
import type { Figure } from '../figure.js';
import type { Picture, Scene } from '../scenes/scene.js';
import { Bindings, type Columns, recordsOf } from '../specs/bindings.js';
import { specOf } from '../specs/index.js';
import type { Look, Spec } from '../specs/style.js';
import { createView, toVega } from '../vega-view.js';
import { element } from './toolbar.js';

/** A panel's place on the canvas, in CSS pixels. */
export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

const canvases = new WeakMap<Picture, HTMLCanvasElement>();

export function canvasOf(picture: Picture): HTMLCanvasElement {
  if (!canvases.has(picture)) {
    const { width, height, data } = picture;
    const canvas = Object.assign(element('canvas', ''), { width, height });
    canvas.getContext('2d')!.putImageData(new ImageData(data as ImageDataArray, width, height), 0, 0);
    canvases.set(picture, canvas);
  }
  return canvases.get(picture)!;
}

class LiveBindings extends Bindings {
  readonly tables: Columns[] = [];

  override value(value: unknown): unknown {
    return { expr: this.name(value) };
  }

  override data(columns: Columns): Spec {
    return { name: `table${this.tables.push(columns) - 1}` };
  }

  override picture(picture: Picture): unknown {
    return canvasOf(picture);
  }
}

/** Vega can draw a canvas at once, where an address would take a frame to load. Vega-Lite has no word for that. */
function drawCanvasesDirectly({ marks = [] }: Pick<VegaSpec, 'marks'>): void {
  for (const mark of marks as Mark[]) {
    if (mark.type === 'group') drawCanvasesDirectly(mark);
    if (mark.type !== 'image') continue;
    const update = mark.encode!.update as Record<string, unknown>;
    delete update.url;
    update.image = { field: 'url' };
  }
}

interface Group {
  name?: string;
  items: (Group & { x: number; y: number; width: number; height: number })[];
}

export class Painter {
  readonly #holder: HTMLElement;
  #view?: View;
  #shape = '';
  #tables: Columns[] = [];
  #isDisposed = false;

  constructor(holder: HTMLElement) {
    this.#holder = holder;
  }

  async paint(figure: Figure, scene: Scene, look: Look): Promise<void> {
    const bind = new LiveBindings();
    const spec = specOf(figure, scene, look, bind);
    const shape = JSON.stringify({ ...spec, params: bind.params.length });
    const container = shape === this.#shape ? undefined : element('div', '');
    const view = container ? this.#compile(spec, bind, container) : this.#view!;
    for (const { name, value } of bind.params) view.signal(name, value);
    bind.tables.forEach((columns, place) => {
      const isSame = !container && Object.entries(columns).every(([name, list]) => list === this.#tables[place][name]);
      if (!isSame) view.data(`table${place}`, recordsOf(columns));
    });
    await view.resize().runAsync();
    if (container) {
      this.#release();
      this.#holder.append(container.firstChild!);
    }
    [this.#view, this.#shape, this.#tables] = [view, shape, bind.tables];
    if (this.#isDisposed) this.dispose();
  }

  #compile(spec: Spec, { params }: Bindings, container: HTMLElement): View {
    const vega = toVega({ ...spec, params });
    drawCanvasesDirectly(vega);
    return createView(vega, { renderer: 'canvas', container, hover: false });
  }

  boxes(): Box[] {
    if (!this.#view) return [];
    const [left, top] = this.#view.origin();
    const padding = this.#view.padding() as { left: number; top: number };
    const { root } = this.#view.scenegraph() as unknown as { root: Group };
    return root.items[0].items
      .filter(({ name }) => /^concat_\d+_group$/.test(name ?? ''))
      .map(({ items: [{ x, y, width, height }] }) => ({
        left: x + left + padding.left,
        top: y + top + padding.top,
        width,
        height,
      }));
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#release();
  }

  #release(): void {
    this.#view?.finalize();
    this.#view = undefined;
    // Vega keeps hold of the last canvas that it drew on, so its pixels are given back here.
    for (const canvas of this.#holder.querySelectorAll('canvas')) canvas.width = 0;
    this.#holder.replaceChildren();
  }
}
