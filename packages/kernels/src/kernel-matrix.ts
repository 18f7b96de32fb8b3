import { type Examples, NDArray, type Result } from '@bochner/numerics';

/** A kernel's values between two sets of inputs. It keeps the inputs and their labels for its figure. */
export class KernelMatrix extends NDArray implements Result<'kernelMatrix'> {
  readonly kind = 'kernelMatrix';
  readonly version = 1;
  readonly warnings: readonly string[] = [];
  readonly name: string;
  readonly rowInputs: Examples;
  /** Left out when the columns are the same inputs as the rows. */
  readonly columnInputs?: Examples;

  /** @internal */
  constructor(data: Float64Array, name: string, rowInputs: Examples, columnInputs?: Examples) {
    super(data, [rowInputs.shape[0], (columnInputs ?? rowInputs).shape[0]]);
    this.name = name;
    this.rowInputs = rowInputs;
    this.columnInputs = columnInputs;
  }
}
