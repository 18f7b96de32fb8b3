import { encode } from 'fast-png';
import { toBase64 } from '#platform';
import type { Picture } from '../scenes/scene.js';
import type { Place } from './marks.js';
import type { Spec } from './style.js';

export type Columns = Record<string, Float64Array | string[] | unknown[] | undefined>;

export type Curve = Record<'x' | 'y', Float64Array> & Partial<Record<'lower' | 'upper', Float64Array>>;

/** How a spec holds what may change while its shape stays. This one writes all of it in place. */
export class Bindings {
  readonly params: { name: string; value: unknown }[] = [];
  /** Whether the renderer picks the ticks, as it must if it does the zooming too. */
  readonly picksTicks: boolean = false;

  /** A name for a value in an expression, since no text of a figure may become part of one. */
  name(value: unknown): string {
    this.params.push({ name: `value${this.params.length}`, value });
    return this.params.at(-1)!.name;
  }

  value(value: unknown): unknown {
    return value;
  }

  data(columns: Columns): Spec {
    return { values: recordsOf(columns) };
  }

  /** Fewer points to put in the spec, and a name for their marks, if the curve is drawn by other means. */
  standIn?(curve: Curve, place: Place): { name: string; curve: Curve } | undefined;

  picture(picture: Picture): unknown {
    return pngOf(picture);
  }
}

/** For a spec that is stored: numbers as CSV, which is several times smaller than records. */
export class CompactBindings extends Bindings {
  override readonly picksTicks = true;

  override data(columns: Columns): Spec {
    const present = Object.entries(columns).filter(([, list]) => list);
    if (present.length === 0 || !present.every(([, list]) => list instanceof Float64Array)) return super.data(columns);
    const write = (name: string, value: unknown): unknown => {
      if (value === null) return '';
      const full = String(value);
      // Stored numbers are short already. One with all its digits was worked out, as decibels are.
      return full.length < 15 ? full : Number(Number(value).toPrecision(name === 'x' ? 12 : 5));
    };
    const lines = recordsOf(columns).map((record) => present.map(([name]) => write(name, record[name])).join());
    const parse = Object.fromEntries(present.map(([name]) => [name, 'number']));
    return { values: [Object.keys(parse).join(), ...lines].join('\n'), format: { type: 'csv', parse } };
  }
}

export function recordsOf(columns: Columns): Record<string, unknown>[] {
  const present = Object.entries(columns).filter(([, list]) => list);
  return Array.from({ length: present[0]?.[1]!.length ?? 0 }, (_, at) => {
    const record: Record<string, unknown> = {};
    for (const [name, list] of present) record[name] = Number.isNaN(list![at]) ? null : list![at];
    return record;
  });
}

export const PNG_PREFIX = 'data:image/png;base64,';

/** With a palette, if the picture has few enough colours for one. */
function pngOf({ width, height, data }: Picture): string {
  const pixels = new Uint32Array(data.buffer);
  // The encoder needs the clear colour, which is 0, to come first.
  const places = new Map(pixels.includes(0) ? [[0, 0]] : []);
  const indices = new Uint8Array(pixels.length);
  for (let at = 0; at < pixels.length && places.size <= 256; at++)
    indices[at] = places.get(pixels[at]) ?? places.set(pixels[at], places.size).size - 1;
  if (places.size > 256) return PNG_PREFIX + toBase64(encode({ width, height, data }));
  const palette = Array.from(places.keys(), (pixel) => [...new Uint8Array(Uint32Array.of(pixel).buffer)]);
  return PNG_PREFIX + toBase64(encode({ width, height, data: indices, channels: 1, palette }));
}
