// A notebook as nbgrader marks it up.

export interface Output {
  output_type: string;
  [field: string]: unknown;
}

export interface Cell {
  cell_type: string;
  id?: string;
  source: string | string[];
  metadata: {
    nbgrader?: {
      grade_id: string;
      grade: boolean;
      solution: boolean;
      locked: boolean;
      points?: number;
      checksum?: string;
    };
  };
  attachments?: Record<string, Record<string, unknown>>;
  outputs?: Output[];
  execution_count?: number | null;
}

export interface Notebook {
  nbformat: number;
  nbformat_minor: number;
  metadata: Record<string, unknown>;
  cells: Cell[];
}

export function idOf(cell: Cell): string | undefined {
  return cell.metadata?.nbgrader?.grade_id;
}

export function isAnswer(cell: Cell): boolean {
  return cell.metadata.nbgrader?.solution === true;
}

/** A cell that is marked automatically. */
export function isTest(cell: Cell): boolean {
  return cell.cell_type === 'code' && cell.metadata.nbgrader?.grade === true && !isAnswer(cell);
}

/** A test, or another cell that nbgrader puts back if it was changed. */
export function isReadOnly(cell: Cell): boolean {
  return isTest(cell) || (cell.metadata.nbgrader?.locked === true && !isAnswer(cell));
}

export function createCell(type: 'code' | 'markdown', source: string, metadata: Cell['metadata'] = {}): Cell {
  return { cell_type: type, metadata, source, ...(type === 'code' && { execution_count: null, outputs: [] }) };
}
