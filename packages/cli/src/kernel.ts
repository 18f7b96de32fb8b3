import { statSync } from 'node:fs';
import type { SlurmOptions } from '@bochner/jobs';
import type { Kernel, MlpOptions } from '@bochner/kernels';
import { type Command, Option } from 'commander';
import { toNumber, toNumbers } from './arguments.js';

interface KernelFlags extends SlurmOptions, Pick<MlpOptions, 'hiddenLayers' | 'activation' | 'weightStd' | 'biasStd'> {
  out: string;
  against?: string;
  ignore?: string[];
  shape?: number[];
  model?: string;
  nngp?: boolean;
  job?: string;
  block?: number;
  dryRun?: boolean;
  slurm?: boolean;
}

const MLP_FLAGS = ['hiddenLayers', 'activation', 'weightStd', 'biasStd'];

async function kernelFrom({ model, nngp, hiddenLayers, activation, weightStd, biasStd }: KernelFlags): Promise<Kernel> {
  const { Kernel, mlp, Network } = await import('@bochner/kernels');
  const found: unknown = model
    ? await (await import('@bochner/views')).load(model)
    : mlp({ hiddenLayers, activation, weightStd, biasStd });
  if (found instanceof Network) return nngp ? found.nngp : found.ntk;
  if (!(found instanceof Kernel))
    throw new Error(`${model} holds no network or kernel. Make it with save(net, 'net.json').`);
  if (nngp) throw new Error(`${model} holds one kernel, so leave --nngp out.`);
  return found;
}

function isSameFile(first: string, second: string): boolean {
  const [a, b] = [first, second].map((path) => statSync(path, { bigint: true, throwIfNoEntry: false }));
  return a !== undefined && a.ino === b?.ino && a.dev === b.dev;
}

async function kernel(file: string, flags: KernelFlags): Promise<void> {
  const [{ readTable }, { computeKernel }] = await Promise.all([import('@bochner/datasets'), import('@bochner/jobs')]);
  const { out, job, block, dryRun, ignore, shape, partition, account, time, memory, cpus, tasks, retries } = flags;
  const slurm = { partition, account, time, memory, cpus, tasks, retries };
  const stray = Object.entries(slurm).find(([, value]) => value !== undefined);
  if (stray && !flags.slurm) throw new Error(`--${stray[0]} is for Slurm. Add --slurm, or leave it out.`);
  if ([file, flags.against].some((input) => input && isSameFile(input, out)))
    throw new Error(`${out} holds the examples. Choose another name for the matrix.`);
  const chosen = await kernelFrom(flags);
  const read = async (path: string) => {
    const { x, features, warnings } = await readTable(path, { ignore, shape });
    console.log(
      `${path}: ${x.shape[0]} examples of shape [${x.shape.slice(1).join(', ')}]${features && features.length <= 20 ? `, from ${features.join(', ')}` : ''}.`,
    );
    for (const warning of warnings) console.log(warning);
    return { x, features };
  };
  const [rows, columns] = [await read(file), flags.against ? await read(flags.against) : undefined];
  if (rows.features && columns?.features && rows.features.join('\n') !== columns.features.join('\n'))
    throw new Error(`${file} and ${flags.against} must have the same columns, in the same order.`);
  await computeKernel(chosen, rows.x, {
    out,
    job,
    block,
    dryRun,
    against: columns?.x,
    slurm: flags.slurm && slurm,
  });
}

export function addKernel(program: Command): void {
  program
    .command('kernel')
    .description('compute a large kernel matrix in resumable blocks, here or on Slurm')
    .argument('<file>', 'the examples, one a row: a table, an array or images')
    .requiredOption('--out <file.npy>', 'where to write the matrix')
    .option('--against <file>', 'the examples of the columns (default: those of the rows)')
    .option('--ignore <columns>', 'columns that are no inputs, such as the label', (names) => names.split(','))
    .option('--shape <sizes>', 'of each example, such as 32,32,3', toNumbers)
    .optionsGroup('The kernel:')
    .addOption(new Option('--model <file.json>', 'a network or a kernel that save() wrote').conflicts(MLP_FLAGS))
    .option('--hidden-layers <count>', 'or else a dense network, with the defaults of mlp()', toNumber)
    .option('--activation <name>', 'such as relu, erf or tanh')
    .option('--weight-std <number>', 'σ_w', toNumber)
    .option('--bias-std <number>', 'σ_b', toNumber)
    .option('--nngp', "the network's NNGP (default: its NTK)")
    .optionsGroup('The job:')
    .option('--job <folder>', 'for the blocks (default: beside the matrix, as .job)')
    .option('--block <side>', 'of a block (default: about a minute of one core)', toNumber)
    .option('--dry-run', 'only estimate the time, memory and disk')
    .optionsGroup('Slurm:')
    .option('--slurm', 'run as a job array; the nodes must share the folder')
    .option('--partition <name>', 'to submit to')
    .option('--account <name>', 'to charge')
    .option('--time <limit>', 'of each task, such as 2:00:00 (default: from the estimate)')
    .option('--memory <size>', 'of each task, such as 4G (default: from the estimate)')
    .option('--cpus <count>', 'of each task (default: 1)', toNumber)
    .option('--tasks <count>', "the most in an array (default: up to 1,000, or the cluster's limit)", toNumber)
    .option('--retries <count>', 'after a round that added no block (default: 2)', toNumber)
    .action(kernel);
}
