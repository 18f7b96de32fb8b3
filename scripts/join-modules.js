// Joins each library package's modules into a few `dist/*.joined.js`, which its exports give to Node. Node takes half a
// millisecond to load a module, and each script and each worker thread would load hundreds.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join, relative, sep } from 'node:path';
import { build } from 'esbuild';
import { ROOT } from './command.js';

const JOINED = '.joined.js';
const TASK = /^export const (\w+) = \{\s+module: import\.meta\.url/gm;
const IMPORTS_A_LIBRARY = /^import .* from '(?!\.|node:|@bochner\/)/m;

const urlOf = (path) => `new URL('${path}', import.meta.url).href`;
// A task that needs a library stays in its own module, so that other tasks do not wait for the library to load.
const tasksIn = (source) => (IMPORTS_A_LIBRARY.test(source) ? [] : [...source.matchAll(TASK)]);

async function joinPackage(folder) {
  const { exports, imports } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const entries = Object.values({ ...exports, ...imports }).filter(({ node }) => node?.endsWith(JOINED));
  if (entries.length === 0) return;

  const dist = join(folder, 'dist');
  const pathOf = (file) => `./${relative(dist, file).replaceAll(sep, '/')}`;
  const filesOf = (suffix) =>
    readdirSync(dist, { recursive: true })
      .filter((file) => file.endsWith(suffix))
      .map((file) => join(dist, file));
  for (const stale of filesOf(JOINED)) rmSync(stale);
  // A worker finds a task among the exports of the task's `module`, so one more entry exports them all.
  const tasks = filesOf('.js').flatMap((file) =>
    tasksIn(readFileSync(file, 'utf8')).map(([, name]) => `export { ${name} } from '${pathOf(file)}';`),
  );
  function relocate(file) {
    const source = readFileSync(file, 'utf8');
    const taskEnds = tasksIn(source).map((task) => task.index + task[0].length);
    return source.replace(/import\.meta\.url/g, (found, index) =>
      urlOf(taskEnds.includes(index + found.length) ? `./tasks${JOINED}` : pathOf(file)),
    );
  }

  await build({
    absWorkingDir: folder,
    entryPoints: [...entries.map((entry) => ({ in: entry.default, out: basename(entry.node, JOINED) })), 'tasks'],
    outdir: 'dist',
    outExtension: { '.js': JOINED },
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    logLevel: 'error',
    plugins: [
      {
        name: 'own modules',
        setup({ onResolve, onLoad }) {
          onResolve({ filter: /^tasks$/ }, () => ({ path: 'tasks', namespace: 'tasks' }));
          onResolve({ filter: /^[^.#]/ }, () => ({ external: true }));
          onLoad({ filter: /./, namespace: 'tasks' }, () => ({ contents: tasks.join('\n'), resolveDir: dist }));
          onLoad({ filter: /\.js$/ }, ({ path }) => ({ contents: relocate(path) }));
        },
      },
    ],
  });
}

await Promise.all(readdirSync(join(ROOT, 'packages')).map((name) => joinPackage(join(ROOT, 'packages', name))));
