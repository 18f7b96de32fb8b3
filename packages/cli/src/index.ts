import { Command } from 'commander';
import { addCourse } from './course.js';
import { addKernel } from './kernel.js';
import { addPsd } from './psd.js';
import { addPublish } from './publish.js';
import { addSetup } from './setup.js';

/** Runs the `bochner` command. Each subcommand loads its packages only when it runs. */
export async function main(version: string): Promise<void> {
  const program = new Command('bochner')
    .description('Bayesian spectra and infinite-width networks for TypeScript notebooks.')
    .version(version);
  program.enablePositionalOptions().showHelpAfterError('(add --help for the options)');

  program
    .command('lab')
    .description('open JupyterLab with the Bochner kernel and extension')
    .argument('[args...]', "a notebook or folder to open, and any of JupyterLab's own options")
    .allowUnknownOption()
    .action(async (args: string[]) => {
      const { runLab } = await import('@bochner/notebook');
      process.exitCode = await runLab(args);
    });

  addSetup(program);
  addPsd(program);
  addKernel(program);

  program
    .command('run')
    .description('execute notebooks without a browser; the exit code is 1 if a cell fails')
    .argument('<notebooks...>')
    .option('--out <folder>', 'save the executed notebooks here')
    .action(async (notebooks: string[], { out }: { out?: string }) => {
      const { runNotebooks } = await import('@bochner/notebook');
      if (!(await runNotebooks(notebooks, out))) process.exitCode = 1;
    });

  addPublish(program);
  addCourse(program);

  await program.parseAsync().catch((error: Error) => {
    console.error(`bochner: ${error.message}`);
    process.exitCode = 1;
  });
}
