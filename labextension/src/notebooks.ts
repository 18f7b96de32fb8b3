import type { JupyterFrontEnd } from '@jupyterlab/application';
import { PathExt } from '@jupyterlab/coreutils';
import type { NotebookPanel } from '@jupyterlab/notebook';
import { ServerConnection } from '@jupyterlab/services';
import { KERNEL_NAME, requireKernel } from './kernel.js';

const CONFLICT = 409;

export interface Cell {
  type: 'code' | 'markdown';
  source: string;
}

export function notebookOf(cells: Cell[]): object {
  return {
    nbformat: 4,
    nbformat_minor: 5,
    metadata: { kernelspec: { name: KERNEL_NAME, display_name: 'Bochner (TypeScript)', language: 'typescript' } },
    cells: cells.map(({ type, source }, index) => ({
      id: `cell-${index + 1}`,
      cell_type: type,
      metadata: {},
      source,
      ...(type === 'code' && { execution_count: null, outputs: [] }),
    })),
  };
}

/** Saving would replace a file of the same name, but the server refuses to rename onto one. */
async function renameToFreeName({ serviceManager }: JupyterFrontEnd, path: string, stem: string): Promise<string> {
  for (let copy = 1; ; copy++) {
    const free = PathExt.join(PathExt.dirname(path), `${stem}${copy > 1 ? `-${copy}` : ''}.ipynb`);
    try {
      return (await serviceManager.contents.rename(path, free)).path;
    } catch (error) {
      if (!(error instanceof ServerConnection.ResponseError && error.response.status === CONFLICT)) throw error;
    }
  }
}

/** Saves a notebook in `folder` under a name that is not taken, and opens it. */
export async function openNew(
  app: JupyterFrontEnd,
  folder: string,
  content: object,
  stem?: string,
): Promise<NotebookPanel> {
  await requireKernel(app);
  const { contents } = app.serviceManager;
  const untitled = await contents.newUntitled({ path: folder, type: 'notebook' });
  await contents.save(untitled.path, { type: 'notebook', format: 'json', content });
  const path = stem ? await renameToFreeName(app, untitled.path, stem) : untitled.path;
  const panel: NotebookPanel = await app.commands.execute('docmanager:open', {
    path,
    factory: 'Notebook',
    kernel: { name: KERNEL_NAME },
  });
  await panel.context.ready;
  return panel;
}
