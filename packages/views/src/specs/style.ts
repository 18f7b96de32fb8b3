import { COLOUR_PATTERN, type Style } from '../figure.js';
import type { Choices, Colours, Layer, Zooms } from '../scenes/scene.js';

/** Part of a Vega-Lite spec, using only what versions 5 and 6 have in common. */
export type Spec = Record<string, unknown>;

/** How a figure is shown just now. */
export interface Look {
  /** The room for the whole figure, in pixels. The default is the figure's own width, or that of a page. */
  width?: number;
  dark?: boolean;
  /** Set for an image, which needs nothing for the pointer. */
  still?: boolean;
  choices?: Choices;
  zooms?: Zooms;
}

export const PRINT: Look = {};
export const PAGE_WIDTH = 720;
export const PIXELS_PER_LETTER = 6.4;
const LONGEST_TEXT = 600;

// The first six are Okabe and Ito's and the rest Paul Tol's, which colour-blind readers can tell apart.
const COLOURS = [
  '#0072b2',
  '#d55e00',
  '#009e73',
  '#cc79a7',
  '#e69f00',
  '#56b4e9',
  '#882255',
  '#999933',
  '#332288',
  '#44aa99',
];
const ON_DARK = [
  '#6cb8f0',
  '#f5803e',
  '#2cc69a',
  '#e59ac4',
  '#f0c644',
  '#b3e0fa',
  '#c4558c',
  '#b5b552',
  '#9385e6',
  '#7fd4c6',
];

/** Evenly spaced stops, as six hexadecimal digits each. */
const STOPS: Record<Colours['scheme'], string> = {
  viridis: '440154 482475 414487 355f8d 2a788e 21918c 22a884 44bf70 7ad151 bddf26 fde725',
  magma: '000004 140e36 3b0f70 641a80 8c2981 b73779 de4968 f7705c fe9f6d fecf92 fcfdbf',
  greys: 'f7f7f7 000000',
  blues: 'f7fbff c6dbef 6baed6 2171b5 08306b',
  diverging: '2166ac 4393c3 92c5de d1e5f0 f7f7f7 fddbc7 f4a582 d6604d b2182b',
};

export function stopsOf(scheme: Colours['scheme']): string[] {
  return STOPS[scheme].split(' ').map((stop) => `#${stop}`);
}

export function inks({ dark }: Look): Record<'text' | 'caption' | 'grey' | 'faint' | 'grid' | 'paper', string> {
  return dark
    ? { text: '#e6e6e6', caption: '#b8b8b8', grey: '#858585', faint: '#666666', grid: '#2b2b2b', paper: '#111111' }
    : { text: '#222222', caption: '#555555', grey: '#999999', faint: '#b0b0b0', grid: '#ededed', paper: '#ffffff' };
}

export function colourOf({ label, tone }: Layer, palette: string[], look: Look, { colors = [] }: Style): string {
  if (tone) return tone === 'ink' ? inks(look).text : inks(look).grey;
  const index = Math.max(0, palette.indexOf(label));
  const wanted = String(colors[index]);
  if (index < colors.length && COLOUR_PATTERN.test(wanted)) return wanted;
  // After the last colour they come round again, half clear.
  return (look.dark ? ON_DARK : COLOURS)[index % COLOURS.length] + (index < COLOURS.length ? '' : '73');
}

/** Lines that fit in so many pixels. A very long text is cut. */
export function wrap(text: string, pixels: number, perLetter = PIXELS_PER_LETTER): string[] {
  const letters = Math.max(8, Math.floor(pixels / perLetter)) - 1;
  const kept = text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text;
  const lines = kept.match(new RegExp(`\\S.{0,${letters}}(?=\\s|$)|\\S{1,${letters}}`, 'g')) ?? [];
  // Vega takes a text that is just 'if', or a name such as 'constructor', for a variable.
  return lines.map((line) => (line === 'if' || line in {} ? `${line} ` : line));
}

export function configOf(look: Look): Spec {
  const { text, caption, faint, grid } = inks(look);
  const lettering = {
    labelColor: text,
    titleColor: text,
    labelFontSize: 11,
    titleFontSize: 12,
    titleFontWeight: 'normal',
  };
  return {
    aria: false,
    font: 'sans-serif',
    view: { stroke: null },
    title: {
      color: text,
      subtitleColor: caption,
      fontSize: 14,
      subtitleFontSize: 11,
      subtitlePadding: 4,
      anchor: 'start',
      offset: 10,
    },
    axis: {
      ...lettering,
      gridColor: grid,
      domainColor: faint,
      tickColor: faint,
      labelOverlap: true,
      labelSeparation: 4,
      titlePadding: 6,
    },
    legend: { ...lettering, labelLimit: 320 },
    text: { color: text },
  };
}
