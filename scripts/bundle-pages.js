// Bundles what publishing needs, from the compiled sources: the typesetter for Node, and the scripts and style of a page.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { ROOT } from './command.js';

const FOLDER = join(ROOT, 'packages/notebook/dist/publish');
const PARTS = ['numerics', 'spectral', 'kernels', 'ntk-dynamics', 'datasets', 'views'];

const names = {};
for (const part of PARTS) names[part] = Object.keys(await import(pathToFileURL(join(ROOT, `dist/${part}.js`))));

/** The rest of the package is imported where it lies, so that it finds its own files. */
const restOfPackage = {
  name: 'rest of the package',
  setup({ onResolve }) {
    onResolve({ filter: /^\.\.\// }, ({ path, resolveDir }) => {
      const file = resolve(resolveDir, path);
      if (!resolveDir.startsWith(FOLDER) || file.startsWith(FOLDER + sep)) return undefined;
      return { path: `../${file.slice(resolve(FOLDER, '..').length + 1).replaceAll(sep, '/')}`, external: true };
    });
  },
};

/** Libraries that ours import for work that we never ask of them: other typesetting, and fetching. */
const unused = {
  name: 'unused',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^(katex|sync-fetch|fetch-ponyfill|node-fetch)$/ }, ({ path }) => ({
      path,
      namespace: 'unused',
    }));
    onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: 'module.exports = () => ({});' }));
  },
};

const BUNDLES = {
  'site.bundle.js': {
    entryPoints: [join(FOLDER, 'site.js')],
    platform: 'node',
    format: 'esm',
    // Node prints the line of an uncaught error.
    lineLimit: 200,
    external: ['@bochner/*'],
    plugins: [restOfPackage, unused],
    define: { PACKAGE_VERSION: '"3"' },
    banner: {
      js: "import { createRequire as $require } from 'node:module'; const require = $require(import.meta.url);",
    },
  },
  'loader.bundle.js': { entryPoints: [join(FOLDER, 'page/loader.js')] },
  'page.bundle.js': { entryPoints: [join(FOLDER, 'page/main.js')] },
  // A value prints with the name of its class.
  'worker.bundle.js': {
    entryPoints: [join(FOLDER, 'worker/main.js')],
    keepNames: true,
    define: { EXPORTED_NAMES: JSON.stringify(names) },
  },
  'style.bundle.css': { entryPoints: [join(ROOT, 'packages/notebook/src/publish/style.css')] },
};

const results = await Promise.all(
  Object.entries(BUNDLES).map(([name, options]) =>
    build({
      absWorkingDir: ROOT,
      bundle: true,
      minify: true,
      metafile: true,
      target: 'es2022',
      // Only threads need import.meta, and a page has none.
      logOverride: { 'empty-import-meta': 'silent' },
      outfile: join(FOLDER, name),
      ...options,
    }),
  ),
);

const libraries = results.flatMap(({ metafile }) =>
  Object.keys(metafile.inputs).flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []),
);
const licences = [...new Set(libraries)].sort().map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(join(ROOT, folder, 'package.json')));
  const files = readdirSync(join(ROOT, folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`${name} ${version} (${license})`, ...files.map((file) => readFileSync(join(ROOT, folder, file)))].join(
    '\n\n',
  );
});
writeFileSync(join(FOLDER, 'LICENSES.txt'), licences.join(`\n${'-'.repeat(80)}\n`));
