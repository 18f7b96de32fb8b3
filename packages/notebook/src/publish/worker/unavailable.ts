/** The cell needs something that a page lacks. That is no mistake of the reader's. */
export class Unavailable extends Error {
  /** The first since it was last cleared. A cell that catches it has still not run as it would in the notebook. */
  static first?: Unavailable;

  constructor(reason: string) {
    super(reason);
    Unavailable.first ??= this;
  }
}

/** A property that cannot be read. */
export function lacking(reason: string): PropertyDescriptor {
  return {
    get() {
      throw new Unavailable(reason);
    },
  };
}
