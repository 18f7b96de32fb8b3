import type { JupyterFrontEnd, JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ICommandPalette, MainAreaWidget } from '@jupyterlab/apputils';
import { IDefaultFileBrowser } from '@jupyterlab/filebrowser';
import { ILauncher } from '@jupyterlab/launcher';
import { INotebookTracker } from '@jupyterlab/notebook';
import { ISettingRegistry } from '@jupyterlab/settingregistry';
import type { LabIcon } from '@jupyterlab/ui-components';
import { createGallery, type Example, fetchExample } from './gallery.js';
import { galleryIcon, logoIcon } from './icons.js';
import { KERNEL_NAME } from './kernel.js';
import { tell } from './messages.js';
import { notebookOf, openNew } from './notebooks.js';
import { publishNotebook } from './publish.js';
import type { Settings } from './settings.js';
import { estimateSpectrum, isDataFile } from './spectrum.js';

const ID = '@bochner/labextension:plugin';
const CATEGORY = 'Bochner';

interface Command {
  label: string;
  caption: string;
  /** Its label on a launcher card, if it has one. */
  card?: string;
  icon?: LabIcon;
  isVisible?(): boolean;
  /** `folder` is the launcher's, or else the file browser's. */
  execute(folder: string): Promise<unknown>;
}

function commandsOf(
  app: JupyterFrontEnd,
  browser: IDefaultFileBrowser,
  notebooks: INotebookTracker,
  settings: () => Settings,
): Record<string, Command> {
  const dataFile = (): string | undefined => {
    const [first, ...others] = browser.selectedItems();
    return first && others.length === 0 && first.type !== 'directory' && isDataFile(first.name)
      ? first.path
      : undefined;
  };
  const openExample = async (stem: string, folder: string): Promise<unknown> =>
    openNew(app, folder, await fetchExample<object>(`${stem}.ipynb`), stem);
  let gallery: MainAreaWidget | undefined;

  return {
    'new-notebook': {
      label: 'New Bochner Notebook',
      card: 'New Notebook',
      caption: 'A TypeScript notebook with Bochner imported',
      icon: logoIcon,
      execute: (folder) => openNew(app, folder, notebookOf([{ type: 'code', source: settings().firstCell }])),
    },
    gallery: {
      label: 'Bochner Examples',
      card: 'Examples',
      caption: 'Choose an example, and open a copy of it',
      icon: galleryIcon,
      async execute() {
        const examples = await fetchExample<Example[]>('index.json');
        if (!gallery || gallery.isDisposed) {
          const open = (stem: string): unknown => openExample(stem, browser.model.path).catch(complain('Open Example'));
          gallery = new MainAreaWidget({ content: createGallery(examples, open) });
          Object.assign(gallery.title, { label: 'Examples', icon: galleryIcon });
          gallery.id = 'bochner-gallery';
          app.shell.add(gallery, 'main');
        }
        app.shell.activateById(gallery.id);
        return gallery;
      },
    },
    tour: {
      label: 'Open the Bochner Tour',
      caption: 'Open a copy of the tour',
      execute: (folder) => openExample('tour', folder),
    },
    'estimate-spectrum': {
      label: 'Estimate Spectrum',
      caption: 'Write and run a notebook for the selected data file',
      icon: logoIcon,
      isVisible: () => dataFile() !== undefined,
      async execute() {
        const path = dataFile();
        if (!path) throw new Error('Select one data file in the file browser first.');
        await estimateSpectrum(app, path, settings());
      },
    },
    publish: {
      label: 'Publish Notebook',
      caption: 'Save the notebook, run it afresh, and write it as one web page',
      isVisible: () =>
        notebooks.currentWidget === app.shell.currentWidget &&
        notebooks.currentWidget?.model?.defaultKernelName === KERNEL_NAME,
      async execute() {
        if (!notebooks.currentWidget) throw new Error('Open a Bochner notebook first.');
        const { page, report } = await publishNotebook(app, notebooks.currentWidget, settings().publishFolder);
        const choice = await tell('Published', `The page is ${page}.\n\n${report}`.trim(), 'Open');
        if (choice === 'Open') await app.commands.execute('docmanager:open-browser-tab', { path: page });
      },
    },
    settings: {
      label: 'Bochner Settings',
      caption: "Change the defaults of Bochner's commands",
      execute: () => app.commands.execute('settingeditor:open', { query: CATEGORY }),
    },
  };
}

function complain(action: string): (error: Error) => void {
  return (error) => void tell(`${action} failed`, error.message);
}

const plugin: JupyterFrontEndPlugin<void> = {
  id: ID,
  description: "Bochner's launcher cards, examples and commands.",
  autoStart: true,
  requires: [IDefaultFileBrowser, INotebookTracker, ISettingRegistry],
  optional: [ILauncher, ICommandPalette],
  async activate(
    app: JupyterFrontEnd,
    browser: IDefaultFileBrowser,
    notebooks: INotebookTracker,
    registry: ISettingRegistry,
    launcher: ILauncher | null,
    palette: ICommandPalette | null,
  ) {
    const loaded = await registry.load(ID);
    const commands = commandsOf(app, browser, notebooks, () => loaded.composite as unknown as Settings);
    Object.entries(commands).forEach(([name, { label, caption, card, icon, isVisible, execute }], rank) => {
      const command = `bochner:${name}`;
      app.commands.addCommand(command, {
        label: ({ isLauncher }) => (isLauncher ? card! : label),
        caption,
        icon: ({ isPalette }) => (isPalette ? undefined : icon),
        isVisible: ({ isPalette }) => Boolean(isPalette) || (isVisible?.() ?? true),
        isEnabled: isVisible,
        execute: ({ cwd }) => execute(typeof cwd === 'string' ? cwd : browser.model.path).catch(complain(label)),
      });
      palette?.addItem({ command, category: CATEGORY, args: { isPalette: true } });
      if (card) launcher?.add({ command, category: CATEGORY, categoryRank: 1, rank, args: { isLauncher: true } });
    });
  },
};

export default plugin;
