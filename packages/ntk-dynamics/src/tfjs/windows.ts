// Windows as slices. Convolutions then are matrix products, whose gradients are quick on every back end.
import { outputSize, paddingBefore, type Windowing } from '@bochner/kernels';
import { sizeOf } from '@bochner/numerics';
import * as tf from '@tensorflow/tfjs';

function tapsAlong(h: tf.Tensor, how: Windowing, axis: number): tf.Tensor[] {
  const size = h.shape[axis + 1];
  const [outer, inner] = [sizeOf(h.shape.slice(0, axis + 1)), sizeOf(h.shape.slice(axis + 2))];
  const [count, before, stride] = [outputSize(how, size, axis), paddingBefore(how, size, axis), how.strides[axis]];
  const reach = count * stride + how.window[axis];
  const lines = tf.reshape(h, [outer, size, inner]);
  const isCircular = how.padding === 'circular';
  const offset = isCircular ? (size - (before % size)) % size : 0;
  const padded = isCircular
    ? tf.concat(
        Array.from({ length: Math.ceil((offset + reach) / size) }, () => lines),
        1,
      )
    : tf.pad(lines, [
        [0, 0],
        [before, Math.max(0, reach - size)],
        [0, 0],
      ]);
  return Array.from({ length: how.window[axis] }, (_, tap) => {
    const stretch = tf.slice(padded, [0, offset + tap, 0], [outer, count * stride, inner]);
    const kept =
      stride === 1
        ? stretch
        : tf.slice(tf.reshape(stretch, [outer * count, stride * inner]), [0, 0], [outer * count, inner]);
    return tf.reshape(kept, h.shape.with(axis + 1, count));
  });
}

/** For each cell of the window, its values at every output position. */
export function tapsOf(h: tf.Tensor, how: Windowing): tf.Tensor[] {
  return how.window.reduce((taps, _, axis) => taps.flatMap((tap) => tapsAlong(tap, how, axis)), [h]);
}
