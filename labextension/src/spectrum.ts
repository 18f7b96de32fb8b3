// "Estimate Spectrum": it writes a notebook for a data file, and suits the code to what the file turns out to hold.
import type { JupyterFrontEnd } from '@jupyterlab/application';
import { InputDialog } from '@jupyterlab/apputils';
import { PathExt } from '@jupyterlab/coreutils';
import { NotebookActions, type NotebookPanel } from '@jupyterlab/notebook';
import { printedBy } from './kernel.js';
import { type Cell, notebookOf, openNew } from './notebooks.js';
import type { Settings } from './settings.js';

const DATA_ENDING =
  /([.](csv|tsv|tab|txt|dat|jsonl?|ndjson|xlsx|parquet|npy|npz|wav|edf|idx|bin)|[.-]idx\d-\w+)([.]gz)?$/i;
const READING_CELL = 1;

export function isDataFile(name: string): boolean {
  return DATA_ENDING.test(name);
}

/** The names of the file and the column appear only as quoted strings. */
function readingCode(name: string, column?: string): string {
  const options = column === undefined ? '' : `, { column: ${JSON.stringify(column)} }`;
  return `import { readSeries } from 'bochner';\n\nconst signal = await readSeries(${JSON.stringify(name)}${options});\nsignal`;
}

function estimatingCode({ spectrumMethod: method, level, addExplorer }: Settings, isUneven: boolean): string[] {
  const importing = (names: string): string => `import { ${names} } from 'bochner';\n\n`;
  if (isUneven) {
    return [
      `${importing('strongestTone')}// The times are uneven, so the method is Lomb-Scargle.\nconst tone = strongestTone(signal, { level: ${level} });\ntone.spectrum`,
      'tone',
    ];
  }
  const estimate =
    method === 'bayesianAr'
      ? [
          `${importing('bayesianAr, plot')}const posterior = bayesianAr(signal);\nplot(posterior, { level: ${level} })`,
          `posterior.peak({ level: ${level} })`,
        ]
      : [`${importing(method)}${method}(signal)`];
  return [...estimate, ...(addExplorer ? [`${importing('explore')}explore(signal)`] : [])];
}

/** Runs the cell that reads the file. If the file holds several series, it asks which and runs the cell again. */
async function read({ content, sessionContext }: NotebookPanel, name: string): Promise<boolean> {
  const cell = content.widgets[READING_CELL];
  const run = (): Promise<boolean> => NotebookActions.runCells(content, [cell], sessionContext);
  if (await run()) return true;
  if (!JSON.stringify(cell.model.toJSON().outputs).includes('Choose one with the option column')) return false;
  const listing = `console.log(JSON.stringify((await require('bochner').readRecording(${JSON.stringify(name)})).channels.map(({ name }: { name?: string }) => name)))`;
  const items: (string | null)[] = JSON.parse(
    await printedBy(sessionContext.session!.kernel!, listing).catch(() => '[null]'),
  );
  if (items.includes(null)) return false;
  const { value } = await InputDialog.getItem({
    title: 'Which series?',
    label: 'The file holds several.',
    items: items as string[],
  });
  if (value === null) return false;
  cell.model.sharedModel.setSource(readingCode(name, value));
  return run();
}

export async function estimateSpectrum(app: JupyterFrontEnd, path: string, settings: Settings): Promise<void> {
  const name = PathExt.basename(path);
  const code = [readingCode(name), ...estimatingCode(settings, false)];
  const cells: Cell[] = [
    { type: 'markdown', source: '# Spectrum' },
    ...code.map((source): Cell => ({ type: 'code', source })),
  ];
  const stem = `${name.replace(DATA_ENDING, '').replace(/^\.+/, '')}-spectrum`;
  const panel = await openNew(app, PathExt.dirname(path), notebookOf(cells), stem);
  if (!settings.runAtOnce) return;
  const { content, context, sessionContext } = panel;
  await sessionContext.ready;
  if (await read(panel, name)) {
    if ((await printedBy(sessionContext.session!.kernel!, 'console.log(Boolean(signal.times))')).includes('true')) {
      const { sharedModel } = context.model;
      sharedModel.deleteCellRange(READING_CELL + 1, cells.length);
      const uneven = estimatingCode(settings, true).map((source) => ({
        cell_type: 'code',
        source,
        metadata: { trusted: true },
      }));
      sharedModel.insertCells(READING_CELL + 1, uneven);
    }
    await NotebookActions.runCells(content, content.widgets.slice(READING_CELL + 1), sessionContext);
  }
  if (!panel.isDisposed) await context.save();
}
