import { spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import which from 'which';
import { removeJupyterData, writeJupyterData } from './data.js';
import { ensureBlas, usersJupyterLab } from './setup.js';

/** Where Jupyter keeps a user's data by default. Editors with notebooks of their own look there too. */
function usualDataFolder(): string {
  const { JUPYTER_DATA_DIR, APPDATA, XDG_DATA_HOME } = process.env;
  if (JUPYTER_DATA_DIR) return resolve(JUPYTER_DATA_DIR);
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Jupyter');
  if (process.platform === 'win32' && APPDATA) return join(APPDATA, 'jupyter');
  return join(XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'jupyter');
}

/** What the user's own `jupyter` prints, if there is one. That beside their JupyterLab is preferred. */
function askJupyter(lab: string | undefined, ...args: string[]): string | undefined {
  const path = [...(lab ? [dirname(lab)] : []), process.env.PATH].join(delimiter);
  const command = which.sync('jupyter', { path, nothrow: true });
  const answer = command ? spawnSync(command, args, { encoding: 'utf8' }) : undefined;
  return answer?.status === 0 ? answer.stdout.trim() : undefined;
}

/** The folders in which the user's Jupyter looks for kernels and extensions, first to last. */
export function searchedDataFolders(lab: string | undefined): string[] {
  const paths = askJupyter(lab, '--paths', '--json');
  return paths ? JSON.parse(paths).data : [usualDataFolder()];
}

/** Adds the kernel and the extension to the user's own Jupyter, or removes them. Gives what to tell the user. */
export async function install({ dataDir, remove }: { dataDir?: string; remove?: boolean }): Promise<string[]> {
  const lab = usersJupyterLab()?.command;
  const folder = resolve(dataDir ?? askJupyter(lab, '--data-dir') ?? usualDataFolder());
  if (remove) {
    const { removed, kept } = await removeJupyterData(folder);
    const lines = [
      ...removed.map((part) => `Removed ${part}`),
      ...kept.map((part) => `Kept ${part}, since it holds files that Bochner did not write.`),
    ];
    return lines.length > 0 ? lines : [`Bochner is not installed in ${folder}.`];
  }
  const [kernel, extension] = await writeJupyterData(folder);
  await ensureBlas();
  return [
    `Installed the kernel in ${kernel}`,
    `Installed the extension in ${extension}`,
    lab
      ? 'Reload JupyterLab to see them.'
      : 'There is no JupyterLab 4 on the PATH, which the extension needs. "bochner lab" installs a private one.',
  ];
}
