import { platform } from '#platform';

/** The roots of zⁿ − c₁ zⁿ⁻¹ − … − cₙ, as the eigenvalues of its companion matrix. */
export function companionRoots(coefficients: Float64Array): { real: number[]; imaginary: number[] } {
  const { EigenvalueDecomposition, Matrix } = platform.mlMatrix();
  const size = coefficients.length;
  if (size === 0) return { real: [], imaginary: [] };
  const companion = Matrix.zeros(size, size).setRow(0, Array.from(coefficients));
  for (let i = 1; i < size; i++) companion.set(i, i - 1, 1);
  const { realEigenvalues, imaginaryEigenvalues } = new EigenvalueDecomposition(companion);
  return { real: realEigenvalues, imaginary: imaginaryEigenvalues };
}
