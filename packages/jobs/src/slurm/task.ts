// One task of a job array: node task.js FOLDER ROUND. The round's file lists the blocks of each task.
import { readFileSync } from 'node:fs';
import { computeBlocks } from '../blocks.js';
import { openJob } from '../folder.js';

const [folder, round] = process.argv.slice(2);
const shares: number[][] = JSON.parse(readFileSync(round, 'utf8'));
computeBlocks(openJob(folder), shares[Number(process.env.SLURM_ARRAY_TASK_ID)]);
