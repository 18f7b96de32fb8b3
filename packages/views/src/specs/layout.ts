import { HEIGHTS, type Style, WIDTHS } from '../figure.js';
import type { Panel } from '../scenes/scene.js';
import { PIXELS_PER_LETTER } from './style.js';
import { tickLabels, tickValues } from './ticks.js';

export const SPACING = 18;
const PADDING = 10;
const NUMBERED_AXIS = 63;
const COLOUR_BAR = 80;
const SMALLEST_FIXED = 215;
const SMALLEST_FREE = 290;
const LARGEST_FIXED = 380;
const WIDEST_CATEGORY = 110;
export const LONGEST_TICK = 110;

/** The size of a panel within its axes. */
export interface Frame {
  width: number;
  height: number;
  /** Whether its colour bar stands at its right, and not beneath it. */
  hasBarBeside: boolean;
}

/** The room that the y axis takes. Short numbers all get the same, so that a panel keeps its size as they change. */
function marginOf({ y }: Panel): number {
  const labels = y.ticks?.map(({ label }) => label) ?? tickLabels(tickValues(y, 6), y.log);
  const longest = Math.max(0, ...labels.map(({ length }) => length));
  const margin = 28 + Math.min(LONGEST_TICK, Math.ceil((PIXELS_PER_LETTER + 0.6) * longest));
  return y.ticks ? margin : Math.max(NUMBERED_AXIS, margin);
}

const clamp = (value: number, least: number, most: number): number =>
  Math.round(Math.min(most, Math.max(least, value)));

/** The width that a figure asks for, or else `usual`. */
export function widthOf({ width }: Style = {}, usual: number): number {
  return clamp(Number(width) || usual, ...WIDTHS);
}

/** As many panels across as fit, in rows of about equal length. */
export function layOut(panels: Panel[], width: number, style: Style): { across: number; frames: Frame[] } {
  const hasFixed = panels.some(({ aspect }) => aspect);
  const fitting = Math.floor(width / (hasFixed ? SMALLEST_FIXED : SMALLEST_FREE));
  const most = clamp(fitting, 1, hasFixed ? 4 : panels.length % 3 === 0 ? 3 : 2);
  const across = Math.ceil(panels.length / Math.ceil(panels.length / most));
  const hasBarBeside =
    panels.length === 1 && width >= 440 && panels[0].raster !== undefined && 'scheme' in panels[0].raster.paint;
  const cell = (width - PADDING - SPACING * (across - 1)) / across - (hasBarBeside ? COLOUR_BAR : 0);
  const rooms = panels.map((panel) => Math.floor(cell - marginOf(panel)));
  const side = Math.min(LARGEST_FIXED, ...rooms.filter((_, index) => panels[index].aspect));
  const free =
    across > 1 && hasFixed
      ? side
      : panels.length > 1
        ? clamp(0.62 * rooms[0], 160, 240)
        : clamp(0.45 * rooms[0], 200, 330);
  const frames = panels.map(({ aspect, x }, index) => {
    const fixed = Math.round(Math.min(side, LARGEST_FIXED / aspect!));
    return aspect
      ? { width: fixed, height: Math.round(fixed * aspect), hasBarBeside }
      : {
          width: Math.min(rooms[index], x.ticks ? 120 + WIDEST_CATEGORY * x.ticks.length : Infinity),
          height: Number(style.height) ? clamp(Number(style.height), ...HEIGHTS) : free,
          hasBarBeside,
        };
  });
  return { across, frames };
}
