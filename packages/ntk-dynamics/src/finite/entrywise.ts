// The parts of a pass that take a layer's values one by one.
import { type activationOf, activationRoom, applyActivation } from '@bochner/kernels';
import { type Block, block, checkpoint, place, subBlock } from '@bochner/numerics';

/** Replaces `values` by their activations, and writes the derivatives to `slopes`. */
export function activate(activation: ReturnType<typeof activationOf>, values: Block, slopes?: Block): void {
  const [ownValues, ownSlopes] = activationRoom();
  const width = Math.min(values.columns, ownValues.length);
  const height = Math.floor(ownValues.length / width);
  for (let top = 0; top < values.rows; top += height) {
    checkpoint();
    for (let left = 0; left < values.columns; left += width) {
      const part = subBlock(values, top, left, height, width);
      const { rows, columns } = part;
      const own = place(part, block(rows, columns, ownValues.subarray(0, rows * columns)));
      applyActivation(activation, own.data, ownSlopes);
      place(own, part);
      if (slopes) place(block(rows, columns, ownSlopes), subBlock(slopes, top, left, height, width));
    }
  }
}

function multiplyRow(data: Float64Array, to: number, slopes: Float64Array, from: number, count: number): void {
  const end = to + count;
  for (; (end - to) % 4 > 0; to++, from++) data[to] *= slopes[from];
  for (; to < end; to += 4, from += 4) {
    data[to] *= slopes[from];
    data[to + 1] *= slopes[from + 1];
    data[to + 2] *= slopes[from + 2];
    data[to + 3] *= slopes[from + 3];
  }
}

/** Multiplies each `perExample` rows by one row of `slopes`, which has the same stride. The block starts at the row `top`. */
export function multiplyRows(
  { data, rows, columns, stride }: Block,
  slopes: Float64Array,
  perExample: number,
  top = 0,
): void {
  for (let row = 0; row < rows; row++)
    multiplyRow(data, row * stride, slopes, (((top + row) / perExample) | 0) * stride, columns);
}
