// The stored form of a figure. Notebooks keep it, so every later release must still draw it. It holds data only:
// the Vega-Lite spec is built from it afresh, and so a stranger's notebook can carry no code and no URL.
import type { Values } from './values.js';

export const FIGURE_MIME_TYPE = 'application/vnd.bochner.figure.v1+json';

export type Range = readonly [number, number];

export interface StoredBand {
  level: number;
  band: 'pointwise' | 'simultaneous';
  lower: Values;
  upper: Values;
}

export interface SpectrumCurve {
  label: string;
  /** A background curve is grey and lies beneath the others. */
  background?: boolean;
  /** Which panel shows it, when they stand side by side. Left out, all do. */
  panel?: number;
  frequency: Values;
  power: Values;
  /** The first is shown at the start. */
  bands?: StoredBand[];
  /** The spectra of some draws, one after another. */
  draws?: Values;
  /**
   * The power between each two of the view's `edges`. For a posterior, `spread` has a run of cells for each draw, whose
   * power there is e^(unit · spread) times as much.
   */
  cells?: { power: Values; spread?: Values; unit?: number };
  peaks?: { frequency: number; lower: number; upper: number; power: number; label: string }[];
}

export interface SpectrumView {
  type: 'spectrum';
  timeUnit?: string;
  /** What the y axis shows, if not power. */
  quantity?: string;
  powerUnit?: string;
  /** The unit of the power in a band of frequencies. */
  varianceUnit?: string;
  scale: 'dB' | 'linear';
  xLog?: boolean;
  showsDraws?: boolean;
  edges?: Values;
  curves: SpectrumCurve[];
}

/** Equal cells between the ends of `extent`, or one for each of `names`. Rows of names run downward. */
export interface GridAxis {
  title: string;
  count: number;
  extent?: Range;
  names?: string[];
}

export interface HeatMapPanel {
  title: string;
  rows: GridAxis;
  columns: GridAxis;
  values: Values;
  /** A curve drawn over the cells. */
  line?: { label: string; x: Values; y: Values };
}

export interface HeatMapView {
  type: 'heatMap';
  valueTitle: string;
  /** The value at which the colours turn from blue to red, if one is special. */
  midpoint?: number;
  /** Whether the values are counts, which are written in their cells. */
  areCounts?: boolean;
  panels: HeatMapPanel[];
}

export const PICTURE_LEVELS = 31;

/** Pictures of one size, one after another, row by row, with channels last. A pixel is from 0 to PICTURE_LEVELS. */
export interface Pictures {
  height: number;
  width: number;
  channels: number;
  pixels: Values;
}

/** The examples that are drawn, out of `count`. */
export interface ExampleSet {
  count: number;
  indices: Values;
  labels?: (number | string)[];
  pictures?: Pictures;
  /** The first few features of each, for examples that are not pictures. */
  features?: { shown: number; of: number; values: Values };
}

export const MAX_EIGENVECTORS = 20;

export interface StoredMatrix {
  title: string;
  /** Row by row. A symmetric matrix has its lower triangle only. */
  values: Values;
  /** Largest first. */
  eigenvalues?: Values;
  /** Those of the first few eigenvalues, one after another. */
  eigenvectors?: Values;
}

export interface KernelView {
  type: 'kernel';
  sets: ExampleSet[];
  /** `rows` and `columns` are places in `sets`. A symmetric matrix has no `columns`. */
  panels: (StoredMatrix & { rows: number; columns?: number })[];
  order: 'label' | 'cluster' | 'given';
  showsDifference?: boolean;
  showsEigenvalues?: boolean;
  /** Finite networks to set before the only panel, their limit: `frames` has a list for each width, by time. */
  runs?: { widths: number[]; times: number[]; frames: StoredMatrix[][]; showsAll?: boolean };
}

/** Rows of pictures. A row lists places in `examples`. */
export interface SheetView {
  type: 'sheet';
  examples: ExampleSet;
  rows: { name: string; places: number[] }[];
}

export type ChartMark =
  'line' | 'thin' | 'dashed' | 'path' | 'points' | 'cloud' | 'bars' | 'columns' | 'band' | 'intervals';

export interface ChartLayer<List = Values> {
  mark: ChartMark;
  /** Layers with the same label share a colour. */
  label: string;
  /** In place of a colour: 'ink' for data beside a model, 'grey' for a guide. */
  tone?: 'ink' | 'grey';
  x: List;
  y: List;
  /** For a band, intervals or columns. */
  lower?: List;
  upper?: List;
  /** The width of a column along x. */
  thickness?: number;
}

export interface ChartPanel<List = Values> {
  title?: string;
  xTitle: string;
  yTitle: string;
  xLog?: boolean;
  yLog?: boolean;
  /** The categories at x = 0, 1, … */
  xNames?: string[];
  /** Whether both axes have the same range about zero, and the same length. */
  square?: boolean;
  layers: ChartLayer<List>[];
}

/** Panels with the same axis titles share their scales. */
export interface ChartView {
  type: 'chart';
  panels: ChartPanel[];
}

/** Figures of any kinds, side by side. */
export interface GroupView {
  type: 'group';
  figures: Figure[];
}

export type View = SpectrumView | HeatMapView | KernelView | SheetView | ChartView | GroupView;

export const COLOUR_PATTERN = /^(#[\da-f]{3,8}|[a-z]+)$/i;

/** The least and the most pixels of `Style`. */
export const WIDTHS = [240, 4000] as const;
export const HEIGHTS = [60, 4000] as const;

/** The user's wishes for any figure. */
export interface Style {
  /** The title of the x axis. */
  xLabel?: string;
  /** The title of the y axis. */
  yLabel?: string;
  /** The part of an axis to show, in the units that it is labelled in. */
  xRange?: Range;
  yRange?: Range;
  /** Of the whole figure, in pixels. Default: the cell's width, or 720 in a file. */
  width?: number;
  /** Of each panel of curves, in pixels. */
  height?: number;
  /** For the curves in turn, as CSS names or in hexadecimal. */
  colors?: readonly string[];
  /** Default true. */
  legend?: boolean;
}

/** What `plot` and `chart` give: plain data, which a cell shows and `save` writes. */
export interface Figure {
  kind: 'figure';
  version: 1;
  title: string;
  /** The text alternative. */
  description: string;
  warnings: readonly string[];
  style?: Style;
  view: View;
}
