// A scene is what a stored figure shows under one setting of its controls. Specs, read-outs and exported tables are
// all made from it. The figure may come from a stranger, so each text in a scene has passed through `String` and each
// number through `Number` or `unpack`.
import type { ChartLayer, ChartMark, Range } from '../figure.js';

/** The settings of the controls, by name. */
export type Choices = Record<string, string>;

/** The range to which each linked set of axes is zoomed. */
export type Zooms = Record<string, Range>;

/** A setting that a widget offers. A switch has the choices 'off' and 'on'. */
export interface Control {
  name: string;
  label: string;
  type: 'menu' | 'slider' | 'switch';
  choices: string[];
  initial: string;
}

/** A line of a read-out. */
export type Fact = [name: string, value: string];

export interface Axis {
  title: string;
  domain: Range;
  log?: boolean;
  /** Whether it runs downward. */
  reverse?: boolean;
  /** In place of numbers. */
  ticks?: { at: number; label: string }[];
  /** Whether only whole numbers have ticks. */
  whole?: boolean;
  /** Axes with the same link zoom together. One with none does not zoom. */
  link?: string;
  /** For a y axis that follows the zoom: its domain for a part of the x axis. */
  fit?(x: Range): Range;
}

export interface Layer extends Omit<ChartLayer<Float64Array>, 'mark'> {
  /** 'draws' are faint lines with gaps between. The `lower` and `upper` of 'peaks' are along x. */
  mark: ChartMark | 'draws' | 'peaks' | 'numbers';
  /** For 'peaks' and 'numbers'. */
  text?: string[];
  /** What the read-out says of a point. Without it the cursor passes over the layer. */
  describe?(index: number): Fact[];
  /** The settings that clicking a point chooses. */
  pick?(index: number): Choices;
}

/** Red, green, blue and opacity, row by row. */
export interface Picture {
  width: number;
  height: number;
  data: Uint8ClampedArray;
}

export interface Colours {
  title: string;
  scheme: 'viridis' | 'magma' | 'greys' | 'blues' | 'diverging';
  domain: Range;
}

/** Equal cells that fill a panel's unzoomed axes. The first row and column are at the start of each domain. */
export interface Raster {
  rows: number;
  columns: number;
  x: Range;
  y: Range;
  values: Float64Array;
  /** How the values become colours, or the picture that stands for them. */
  paint: Colours | Picture;
  /** What a table calls the row and the column of a cell. */
  place(row: number, column: number): [number | string, number | string];
  describe(row: number, column: number): Fact[];
  pictures?(row: number, column: number): Picture[];
}

/** Measures the power in a band of frequencies. */
export interface Meter {
  /** The ends that a band can have. */
  edges: Float64Array;
  describe(first: number, last: number): string[];
}

export interface Panel {
  title?: string;
  x: Axis;
  y: Axis;
  /** Height over width, where that is fixed. */
  aspect?: number;
  raster?: Raster;
  layers: Layer[];
  meter?: Meter;
}

export interface Scene {
  panels: Panel[];
  /** The labels that have colours, in the colours' order. It includes those that are switched off. */
  palette: string[];
  /** Lines under the title. */
  captions: string[];
  controls: Control[];
}

/** Declares a view's controls, and reads their settings. A setting that a control does not offer is its initial one. */
export class Settings {
  readonly controls: Control[] = [];
  readonly #choices: Choices;

  constructor(choices: Choices) {
    this.#choices = choices;
  }

  choose(type: Control['type'], name: string, label: string, choices: string[], wanted?: string): string {
    const initial = choices.includes(wanted!) ? wanted! : choices[0];
    if (choices.length > 1 && !this.controls.some((control) => control.name === name))
      this.controls.push({ name, label, type, choices, initial });
    return choices.includes(this.#choices[name]) ? this.#choices[name] : initial;
  }

  isOn(name: string, label: string, initial?: boolean): boolean {
    return this.choose('switch', name, label, ['off', 'on'], initial ? 'on' : 'off') === 'on';
  }

  isChanged(name: string): boolean {
    return this.controls.some(
      (control) => control.name === name && (this.#choices[name] ?? control.initial) !== control.initial,
    );
  }

  /** A switch for each label. */
  shownOf(labels: string[]): Set<string> {
    return new Set(labels.filter((label) => this.isOn(`show ${label}`, label, true)));
  }
}

export type Part = Omit<Scene, 'controls'>;
