import type { Finding } from '@bochner/notebook';
import type { Command } from 'commander';

function linesOf({ name, status, detail, fix }: Finding): string {
  const head = `${status.padEnd(9)}${name.padEnd(11)}`;
  return `${head}${detail}${fix ? `\n${' '.repeat(head.length)}Fix: ${fix}` : ''}`;
}

export function addSetup(program: Command): void {
  program
    .command('install')
    .description('add the kernel and the extension to your own Jupyter')
    .option('--remove', 'take them away again')
    .option('--data-dir <folder>', 'a Jupyter data folder, such as PREFIX/share/jupyter (default: yours)')
    .action(async (options: { remove?: boolean; dataDir?: string }) => {
      const { install } = await import('@bochner/notebook');
      console.log((await install(options)).join('\n'));
    });

  program
    .command('doctor')
    .description('check Node, Jupyter, the kernel, the extension, BLAS and threads; the exit code is 1 on a problem')
    .option('--json', 'print JSON')
    .action(async ({ json }: { json?: boolean }) => {
      const { diagnose } = await import('@bochner/notebook');
      const findings = await diagnose();
      console.log(json ? JSON.stringify(findings, null, 2) : findings.map(linesOf).join('\n'));
      if (findings.some(({ status }) => status === 'problem')) process.exitCode = 1;
    });
}
