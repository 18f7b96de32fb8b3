// Slow and plain linear algebra, to check the fast kind against.
export const transposed = (a) => a[0].map((_, j) => a.map((row) => row[j]));

export const product = (a, b) =>
  a.map((row) => b[0].map((_, j) => row.reduce((total, value, k) => total + value * b[k][j], 0)));

export const normalMatrix = (source, rows, columns) =>
  Array.from({ length: rows }, () => Array.from(source.normals(columns)));
