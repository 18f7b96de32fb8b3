import { block, place, rowsOf, subBlock, withProgress } from '@bochner/numerics';
import { readBlock } from './blocks.js';
import type { Job } from './folder.js';
import { blockIndex, isSymmetric, matrixShape } from './grid.js';
import { writeNpy } from './npy-file.js';

/** Writes the whole matrix, holding one row of blocks at a time. */
export function assemble(job: Job, out: string): void {
  const [[height, width], { side }] = [matrixShape(job), job];
  const room = block(Math.min(side, height), width);
  writeNpy(out, [height, width], (write) =>
    withProgress('Assembling', (report) => {
      for (let row = 0; row * side < height; row++) {
        const strip = rowsOf(room, 0, height - row * side);
        for (let column = 0; column * side < width; column++) {
          report((row * side) / height);
          const transposed = isSymmetric(job) && column > row;
          const index = transposed ? blockIndex(job, column, row) : blockIndex(job, row, column);
          const values = readBlock(job, index);
          if (!values) throw new Error(`Block ${index} in ${job.folder} has been damaged. Run this again to redo it.`);
          place(values, subBlock(strip, 0, column * side, Infinity, side), { transposed });
        }
        write(strip.data.subarray(0, strip.rows * width));
      }
    }),
  );
}
