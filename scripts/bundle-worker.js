// Bundles the explorers' worker into a module that holds it as a short string, which any bundler can then carry along.
import { writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';

const { outputFiles } = await build({
  entryPoints: ['dist/explorers/worker.js'],
  bundle: true,
  minify: true,
  write: false,
  // Only threads, which a browser does not start, load a task by its module's address.
  define: { 'import.meta.url': '""' },
});
writeFileSync(
  'dist/explorers/widget/worker-source.js',
  `export const WORKER_SOURCE = ${JSON.stringify(gzipSync(outputFiles[0].contents).toString('base64'))};\n`,
);
