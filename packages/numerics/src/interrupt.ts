/** Thrown by a computation that was asked to stop. */
export class Interrupted extends Error {
  override readonly name = 'Interrupted';

  constructor() {
    super('The computation was interrupted.');
  }
}

let flag: Int32Array = new Int32Array(1);

/** Makes this thread's computations stop whenever another thread sets the first entry of `shared`. */
export function watchInterruptFlag(shared: Int32Array): void {
  flag = shared;
}

/** Throws if this thread was asked to stop. Long loops call it every few milliseconds. */
export function checkpoint(): void {
  if (Atomics.load(flag, 0) !== 0) throw new Interrupted();
}
