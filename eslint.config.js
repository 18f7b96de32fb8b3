import { readdirSync, readFileSync } from 'node:fs';
import { builtinModules } from 'node:module';
import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

const MATHEMATICS = ['numerics', 'spectral', 'kernels', 'ntk-dynamics'];
const MAY_IMPORT = {
  numerics: [],
  spectral: ['numerics'],
  kernels: ['numerics'],
  'ntk-dynamics': ['numerics', 'kernels'],
  datasets: MATHEMATICS,
  views: MATHEMATICS,
  notebook: [...MATHEMATICS, 'datasets', 'views'],
  jobs: [...MATHEMATICS, 'datasets'],
  coursework: [...MATHEMATICS, 'datasets', 'views', 'notebook'],
  cli: [...MATHEMATICS, 'datasets', 'views', 'notebook', 'jobs', 'coursework'],
};
const NODE_ONLY = [
  'node:*',
  ...builtinModules.map((name) => `/${name}`),
  'koffi',
  'env-paths',
  '@bochner/numerics/node',
];

const packages = readdirSync(new URL('packages', import.meta.url));

/** Imports point one way, and a package imports only what it declares. */
function layering(name, { portable }) {
  const { peerDependencies = {} } = JSON.parse(readFileSync(new URL(`packages/${name}/package.json`, import.meta.url)));
  const allowed = [
    ...MAY_IMPORT[name].map((other) => `@bochner/${other}`),
    ...Object.keys(peerDependencies),
    '#platform',
  ];
  const patterns = [
    {
      regex: `^(?!\\.|node:|(${allowed.join('|')})(/|$))`,
      message: 'It lies above this package, or is not among its peerDependencies.',
    },
    ...(portable ? [{ group: NODE_ONLY, message: 'This code must also run in a browser.' }] : []),
  ];
  return {
    'no-restricted-imports': ['error', { patterns }],
    'no-restricted-globals': portable ? ['error', 'process', 'Buffer'] : 'off',
  };
}

export default typescript.config(
  { ignores: ['site', '**/dist', '**/generated', 'labextension/lib'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['**/src/**'], rules: { '@typescript-eslint/explicit-module-boundary-types': 'error' } },
  packages.map((name) => ({
    files: [`packages/${name}/src/**`],
    rules: layering(name, { portable: MATHEMATICS.includes(name) }),
  })),
  {
    files: ['packages/numerics/src/platform/node.ts', 'packages/numerics/src/platform/node/**'],
    rules: layering('numerics', { portable: false }),
  },
  { files: ['**/*.cts'], rules: { '@typescript-eslint/no-require-imports': ['error', { allowAsImport: true }] } },
  {
    files: ['**/assembly/**'],
    // TypeScript's parser refuses AssemblyScript's decorators on functions.
    processor: {
      preprocess: (source) => [source.replaceAll('@inline', '       ')],
      postprocess: (lists) => lists.flat(),
    },
    // All the formulas of a SIMD loop take the same parameters.
    rules: { '@typescript-eslint/no-unused-vars': ['error', { args: 'none' }] },
  },
  { files: ['test/browser/**'], languageOptions: { globals: { ...globals.browser, jupyterapp: 'readonly' } } },
);
