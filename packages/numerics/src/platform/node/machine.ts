import { availableParallelism, totalmem } from 'node:os';

let threadCount: number | undefined;

export function threads(): number {
  if (threadCount !== undefined) return threadCount;
  const setting = process.env.BOCHNER_THREADS;
  if (setting && !/^[1-9]\d{0,2}$/.test(setting)) {
    throw new RangeError(`BOCHNER_THREADS must be a whole number from 1 to 999, got '${setting}'.`);
  }
  threadCount = setting ? Number(setting) : availableParallelism();
  return threadCount;
}

export function memoryBytes(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity);
}
