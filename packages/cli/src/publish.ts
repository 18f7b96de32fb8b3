import { statSync } from 'node:fs';
import { relative } from 'node:path';
import type { PublishOptions } from '@bochner/notebook';
import type { Command } from 'commander';

export function addPublish(program: Command): void {
  program
    .command('publish')
    .description('make each notebook one self-contained page, whose readers can change and run its cells')
    .argument('<notebooks...>')
    .requiredOption('--out <folder>', 'write the pages here, with an index if there are several')
    .option(
      '--embed <file>',
      'put a data file of your own into the page; repeat it for more',
      (file, files: string[] = []) => [...files, file],
    )
    .option('--saved', 'use the saved outputs, and run nothing')
    .option('--title <text>', 'the title of the index')
    .option('--description <text>', 'the text under that title')
    .action(async (notebooks: string[], options: PublishOptions) => {
      const { publish } = await import('@bochner/notebook');
      for (const path of await publish(notebooks, { ...options, log: console.log }))
        console.log(`Wrote ${relative('', path)} (${(statSync(path).size / 1e6).toFixed(2)} MB)`);
    });
}
