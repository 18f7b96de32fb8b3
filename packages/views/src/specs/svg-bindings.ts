// Vega takes longer over the points of a long curve than over all the rest of a still. So it is given one point, from
// which it writes the mark's style, and the geometry is filled in afterwards.
import { shareOf } from '../scenes/axes.js';
import { Bindings, type Curve } from './bindings.js';
import type { Place } from './marks.js';

const FEWEST_POINTS = 50;
const MARK = /(<g class="mark-(line|area|symbol) role-mark curve(\d+)_[^>]*>)(<path [^>]*\/>)/g;

/** Each point's place as SVG writes it, or nothing for a gap. */
function pointsOf(x: Float64Array, y: Float64Array, { panel, frame }: Place): (string | undefined)[] {
  const pixels = (length: number, share: number): number => Math.round(100 * length * share) / 100;
  return Array.from(x, (_, at) => {
    const [across, up] = [shareOf(panel.x, x[at]), shareOf(panel.y, y[at])];
    if (!Number.isFinite(across + up)) return undefined;
    return `${pixels(frame.width, across)},${pixels(frame.height, panel.y.reverse ? up : 1 - up)}`;
  });
}

/** The stretches in which `isDrawn` holds, as their first place and their end. */
function runsOf(count: number, isDrawn: (at: number) => unknown): [number, number][] {
  const runs: [number, number][] = [];
  for (let at = 0; at < count; at++) {
    if (!isDrawn(at)) continue;
    if (runs.at(-1)?.[1] === at) runs.at(-1)![1]++;
    else runs.push([at, at + 1]);
  }
  return runs;
}

function outlineOf({ x, y, lower, upper }: Curve, place: Place, isArea: boolean): string {
  const [there, back] = isArea ? [lower!, upper!].map((edge) => pointsOf(x, edge, place)) : [pointsOf(x, y, place)];
  return runsOf(x.length, (at) => there[at] && (!back || back[at]))
    .map(
      (run) =>
        `M${there.slice(...run).join('L')}${
          back
            ? `L${back
                .slice(...run)
                .reverse()
                .join('L')}Z`
            : ''
        }`,
    )
    .join('');
}

export class SvgBindings extends Bindings {
  readonly #curves: { curve: Curve; place: Place }[] = [];

  override standIn(curve: Curve, place: Place): { name: string; curve: Curve } | undefined {
    const { x, y, lower = y, upper = y } = curve;
    const at = x.findIndex((_, at) => Number.isFinite(0 * x[at] + 0 * y[at] + 0 * lower[at] + 0 * upper[at]));
    if (x.length < FEWEST_POINTS || at < 0) return undefined;
    const one = Object.entries(curve).map(([name, list]) => [name, list?.subarray(at, at + 1)]);
    return { name: `curve${this.#curves.push({ curve, place }) - 1}`, curve: Object.fromEntries(one) };
  }

  /** Vega's SVG, with the whole of each curve. */
  complete(svg: string): string {
    return svg.replace(MARK, (_, group: string, type: string, index: string, path: string) => {
      const { curve, place } = this.#curves[Number(index)];
      if (type !== 'symbol')
        return group + path.replace(/ d="[^"]*"/, ` d="${outlineOf(curve, place, type === 'area')}"`);
      const [before, after] = path.split(/(?<=translate\()[^)]*/);
      return (
        group +
        pointsOf(curve.x, curve.y, place)
          .map((point) => (point ? before + point + after : ''))
          .join('')
      );
    });
  }
}
