import type { JupyterFrontEnd } from '@jupyterlab/application';
import { Notification } from '@jupyterlab/apputils';
import { PathExt } from '@jupyterlab/coreutils';
import type { NotebookPanel } from '@jupyterlab/notebook';
import { KERNEL_NAME, printedBy, requireKernel } from './kernel.js';

/** Runs code in a kernel of its own beside `path`, so that the notebook's kernel may be busy or absent. Gives what it printed. */
async function runBeside(app: JupyterFrontEnd, path: string, code: string): Promise<string> {
  const session = await app.serviceManager.sessions.startNew({
    path: `${path}.publishing-${Date.now()}`,
    name: `Publishing ${PathExt.basename(path)}`,
    type: 'console',
    kernel: { name: KERNEL_NAME },
  });
  try {
    return await printedBy(session.kernel!, code);
  } finally {
    await session.shutdown();
  }
}

/** Saves the notebook and publishes it. Gives the page's path, and what its author should know. */
export async function publishNotebook(
  app: JupyterFrontEnd,
  { context }: NotebookPanel,
  folder: string,
): Promise<{ page: string; report: string }> {
  await requireKernel(app);
  await context.save();
  const name = PathExt.basename(context.path);
  const notice = Notification.emit(`Running and publishing ${name}…`, 'in-progress', { autoClose: false });
  try {
    const printed = await runBeside(
      app,
      context.path,
      `import { relative } from 'node:path';
import { publish } from 'bochner/notebook';
const pages = await publish([${JSON.stringify(name)}], { out: ${JSON.stringify(folder)}, log: console.log });
console.log(JSON.stringify(relative('.', pages[0]).replace(/\\\\/g, '/')));`,
    );
    const lines = printed.trim().split('\n');
    return { page: PathExt.join(PathExt.dirname(context.path), JSON.parse(lines.pop()!)), report: lines.join('\n') };
  } finally {
    Notification.dismiss(notice);
  }
}
