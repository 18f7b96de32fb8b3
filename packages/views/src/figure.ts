// The stored form of a figure. Notebooks keep it, so every later release must still draw it. It holds data only:
// the Vega-Lite spec is built from it afresh, and so a stranger's notebook can carry no code and no URL.

export const FIGURE_MIME_TYPE = 'application/vnd.bochner.figure.v1+json';

/** JSON has no NaN, so a gap is null. */
export type Values = (number | null)[];

export interface SpectrumCurve {
  label: string;
  /** A background curve is grey and lies beneath the others. */
  background?: boolean;
  frequency: Values;
  power: Values;
  lower?: Values;
  upper?: Values;
}

export interface SpectrumView {
  type: 'spectrum';
  timeUnit?: string;
  /** What the y axis shows, if not power. */
  quantity?: string;
  powerUnit?: string;
  scale: 'dB' | 'linear';
  curves: SpectrumCurve[];
  peaks: { frequency: number; lower: number; upper: number; power: number; label: string }[];
}

export interface MatrixAxis {
  title: string;
  /** What each row or column shows: one example, or a run of them in a reduced matrix. */
  names: string[];
  /** The values at the two ends, for an axis that is a quantity. Rows then run upward. */
  extent?: [number, number];
  /** Where each label's examples begin, when they are sorted by label. */
  groups?: { label: string; start: number }[];
}

export interface MatrixView {
  type: 'matrix';
  valueTitle?: string;
  /** The value at which the colours turn from blue to red, if one is special. */
  midpoint?: number;
  panels: { title: string; rows: MatrixAxis; columns: MatrixAxis; symmetric: boolean; values: Values }[];
  /** What the first panels held at earlier times, and the name of the present. The last panel then sets the colours. */
  history?: { frames: { label: string; panels: { title: string; values: Values }[] }[]; now: string };
}

export interface ChartLayer {
  mark: 'line' | 'thin' | 'dashed' | 'path' | 'points' | 'cloud' | 'bars' | 'band' | 'intervals';
  /** Layers with the same label share a colour. */
  label: string;
  x: Values;
  y: Values;
  /** For a band or intervals. */
  lower?: Values;
  upper?: Values;
}

export interface ChartPanel {
  title?: string;
  xTitle: string;
  yTitle: string;
  xLog?: boolean;
  yLog?: boolean;
  /** Whether both axes have the same range about zero, and the same length. */
  square?: boolean;
  layers: ChartLayer[];
}

export interface ChartView {
  type: 'chart';
  panels: ChartPanel[];
}

export type View = SpectrumView | MatrixView | ChartView;

export interface Figure {
  kind: 'figure';
  version: 1;
  title: string;
  /** The text alternative. */
  description: string;
  warnings: readonly string[];
  view: View;
}

/** What a view of some results consists of. */
export type Drawing = Pick<Figure, 'title' | 'description' | 'view'> & { notes?: string[] };
