/** What every result has. Its own fields are plain data, which is all that a figure is drawn from. */
export interface Result<Kind extends string = string> {
  readonly kind: Kind;
  /** The version of this kind's plain-data form. */
  readonly version: number;
  readonly warnings: readonly string[];
}

/** The fields that open every result. */
export function resultOf<Kind extends string>(kind: Kind, warnings: readonly string[] = []): Result<Kind> {
  return { kind, version: 1, warnings };
}
