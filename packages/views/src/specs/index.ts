import type { Figure, View } from '../figure.js';
import { chartSpec } from './chart.js';
import { matrixControls, matrixSpec } from './matrix.js';
import { spectrumControls, spectrumSpec } from './spectrum.js';
import { configOf, type Control, inks, type Look, PRINT, type Spec } from './style.js';

interface ViewType {
  spec(view: View, look: Look): Spec;
  controls?(view: View): Control[];
}

const VIEW_TYPES: Record<View['type'], ViewType> = {
  spectrum: { spec: spectrumSpec, controls: spectrumControls },
  matrix: { spec: matrixSpec, controls: matrixControls },
  chart: { spec: chartSpec },
};

const PIXELS_PER_LETTER = 6.5;

function typeOf({ view }: Figure): ViewType {
  if (Object.hasOwn(VIEW_TYPES, view.type)) return VIEW_TYPES[view.type];
  throw new Error('This figure was made by a newer version of Bochner. Update to see it.');
}

export function controlsOf(figure: Figure): Control[] {
  return typeOf(figure).controls?.(figure.view) ?? [];
}

function wrap(text: string, { width }: Look): string[] {
  return text.match(new RegExp(`\\S.{0,${Math.floor((width - 20) / PIXELS_PER_LETTER)}}(?=\\s|$)|\\S+`, 'g')) ?? [];
}

/** The figure as a Vega-Lite spec. */
export function toVegaLite(figure: Figure, look: Look = PRINT): Spec {
  const subtitle = Array.from(figure.warnings, String).flatMap((warning) => wrap(warning, look));
  const text = String(figure.title);
  return {
    $schema: 'https://vega.github.io/schema/vega-lite/v5.json',
    description: String(figure.description),
    ...(text || subtitle.length > 0 ? { title: { text: text || ' ', subtitle } } : {}),
    background: inks(look).paper,
    ...typeOf(figure).spec(figure.view, look),
    config: configOf(look),
  };
}
