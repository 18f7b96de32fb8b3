// A heat map is one picture. As a rectangle for each cell it would be ten times as slow to draw, and as large in SVG.
import type { Colours, Picture, Raster } from '../scenes/scene.js';
import { ownTicks } from './axis.js';
import { mayOverflow, type Place } from './marks.js';
import { type Spec, stopsOf } from './style.js';
import { tickLabels, tickValues } from './ticks.js';

// One more, for a gap, fills a PNG's palette.
const SHADES = 255;

function shadesOf(scheme: Colours['scheme']): Uint32Array {
  const stops = stopsOf(scheme).map((stop) => [1, 3, 5].map((at) => parseInt(stop.slice(at, at + 2), 16)));
  const bytes = new Uint8ClampedArray(4 * SHADES).fill(255);
  for (let shade = 0; shade < SHADES; shade++) {
    const position = (shade / (SHADES - 1)) * (stops.length - 1);
    const [from, to] = [stops[Math.floor(position)], stops[Math.ceil(position)]];
    bytes.set(
      from.map((value, channel) => value + (position % 1) * (to[channel] - value)),
      4 * shade,
    );
  }
  return new Uint32Array(bytes.buffer);
}

const painted = new WeakMap<Raster, Picture>();

function pictureOf(raster: Raster, runsDownward?: boolean): Picture {
  const { rows, columns, values, paint } = raster;
  if (!('scheme' in paint)) return paint;
  if (!painted.has(raster)) {
    const shades = shadesOf(paint.scheme);
    const pixels = new Uint32Array(values.length);
    const [low, high] = paint.domain;
    for (let at = 0; at < values.length; at++) {
      const row = Math.floor(at / columns);
      const shade = Math.round((SHADES - 1) * Math.min(1, Math.max(0, (values[at] - low) / (high - low))));
      pixels[(runsDownward ? row : rows - 1 - row) * columns + (at % columns)] = shades[shade] ?? 0;
    }
    painted.set(raster, { width: columns, height: rows, data: new Uint8ClampedArray(pixels.buffer) });
  }
  return painted.get(raster)!;
}

/** A layer with no marks, which is there for its legend. */
function colourBar({ title, scheme, domain }: Colours, { frame, bind }: Place): Spec {
  const values = tickValues({ title, domain }, frame.hasBarBeside ? 5 : 3);
  const placing = frame.hasBarBeside
    ? { title, titleOrient: 'right', gradientLength: frame.height, offset: 12 }
    : {
        title,
        titleOrient: 'bottom',
        titleAnchor: 'middle',
        titleFontSize: 11,
        orient: 'bottom',
        direction: 'horizontal',
        gradientLength: frame.width,
        offset: 8,
      };
  return {
    data: { values: [] },
    mark: 'rect',
    encoding: {
      fill: {
        field: 'value',
        type: 'quantitative',
        scale: { domain: bind.value(domain), range: stopsOf(scheme), interpolate: 'rgb', nice: false, zero: false },
        legend: {
          ...placing,
          titleLimit: 400,
          gradientThickness: 10,
          labelOffset: 4,
          ...ownTicks(values, tickLabels(values), bind),
        },
      },
    },
  };
}

export function rasterSpecs(raster: Raster, place: Place, hasBar: boolean): Spec[] {
  const { bind, panel } = place;
  const { x, y, paint } = raster;
  const url = [bind.picture(pictureOf(raster, panel.y.reverse))];
  const image = {
    data: bind.data({ x: [x[0]], x2: [x[1]], y: [y[0]], y2: [y[1]], url }),
    mark: { type: 'image', aspect: false, smooth: false, clip: mayOverflow(place, [x], [y]) },
    encoding: { x2: { field: 'x2' }, y2: { field: 'y2' }, url: { field: 'url' } },
  };
  return hasBar && 'scheme' in paint ? [image, colourBar(paint, place)] : [image];
}
