import type { Figure, GroupView, Range, View } from '../figure.js';
import { chartScene } from './chart.js';
import { sheetScene } from './examples.js';
import { optional } from './format.js';
import { heatMapScene } from './heat-map.js';
import { kernelScene } from './kernel.js';
import { checkScene, checkStored, LIMITS, requireAtMost, Undrawable } from './limits.js';
import { type Axis, type Choices, type Panel, type Part, type Scene, Settings } from './scene.js';
import { spectrumScene } from './spectrum.js';

function groupScene({ figures }: GroupView, settings: Settings): Part {
  let count = 0;
  const parts = figures.map((figure) => {
    const part = partOf(figure, settings);
    requireAtMost('or more panels', (count += part.panels.length), LIMITS.panels);
    return part;
  });
  const panels = parts.flatMap(({ panels }, index) =>
    panels.map((panel) => {
      const apart = (axis: Axis): Axis => ({ ...axis, link: axis.link && `${index} ${axis.link}` });
      const title = [optional(figures[index].title), panel.title].filter(Boolean).join(': ');
      return { ...panel, title, x: apart(panel.x), y: apart(panel.y) };
    }),
  );
  const joined = (field: 'palette' | 'captions'): string[] => [...new Set(parts.flatMap((part) => part[field]))];
  return { panels, palette: joined('palette'), captions: joined('captions') };
}

const SCENES: { [Type in View['type']]: (view: Extract<View, { type: Type }>, settings: Settings) => Part } = {
  spectrum: spectrumScene,
  heatMap: heatMapScene,
  kernel: kernelScene,
  sheet: sheetScene,
  chart: chartScene,
  group: groupScene,
};

function restyled(axis: Axis, title: string | undefined, range: Range | undefined): Axis {
  const domain: Range | undefined = range && [Number(range[0]), Number(range[1])];
  return {
    ...axis,
    title: String(title ?? axis.title),
    ...(domain &&
      !(axis.log && domain[1] <= 0) && {
        domain: [axis.log && domain[0] <= 0 ? axis.domain[0] : domain[0], domain[1]],
        fit: undefined,
      }),
  };
}

function partOf({ version, view, style = {} }: Figure, settings: Settings): Part {
  if (version > 1 || !Object.hasOwn(SCENES, view.type))
    throw new Undrawable('This figure was made by another version of Bochner. Update, or run its cell again.');
  const part = SCENES[view.type](view as never, settings);
  const panels = part.panels.map((panel): Panel => {
    const x = restyled(panel.x, style.xLabel, style.xRange);
    const fitted = style.xRange && panel.y.fit ? { ...panel.y, domain: panel.y.fit(x.domain) } : panel.y;
    // A range is meant for the scale that the figure was made with.
    return { ...panel, x, y: restyled(fitted, style.yLabel, settings.isChanged('scale') ? undefined : style.yRange) };
  });
  return { ...part, panels };
}

/** Runs work on a stored figure, whose faults then have one message. */
export function reading<T>(work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw cause instanceof Undrawable
      ? cause
      : new Undrawable('This figure is damaged. Run its cell again.', { cause });
  }
}

export function sceneOf(figure: Figure, choices: Choices = {}): Scene {
  return reading(() => {
    checkStored(figure);
    const settings = new Settings(choices);
    const part = partOf(figure, settings);
    checkScene(part);
    return { ...part, captions: [...part.captions, ...figure.warnings.map(String)], controls: settings.controls };
  });
}
