// The public interface, as TypeDoc reads it from the built declarations.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Application, ReflectionKind, TSConfigReader } from 'typedoc';
import { ROOT } from './command.js';

const { exports } = JSON.parse(readFileSync(join(ROOT, 'package.json')));
const PARTS = Object.keys(exports).flatMap((path) => /^\.\/([\w-]+)$/.exec(path)?.[1] ?? []);

export async function readApi() {
  const app = await Application.bootstrap(
    {
      name: 'Bochner',
      entryPoints: PARTS.map((part) => join(ROOT, `src/${part}.ts`).replaceAll('\\', '/')),
      tsconfig: join(ROOT, 'tsconfig.json'),
      readme: 'none',
      excludeInternal: true,
      excludeExternals: true,
      externalPattern: ['**/node_modules/**'],
      disableSources: true,
      sortEntryPoints: false,
      groupOrder: ['Functions', 'Classes', '*'],
      logLevel: 'Warn',
    },
    [new TSConfigReader()],
  );
  const project = await app.convert();
  if (!project) throw new Error('TypeDoc could not read the sources.');
  for (const entry of project.children) entry.name = `bochner/${entry.name}`;
  return { app, project };
}

/** The text of a declaration's doc comment, or of its first signature's. */
export function commentOf(declaration) {
  const { summary = [] } = declaration.signatures?.[0].comment ?? declaration.comment ?? {};
  return summary.map(({ text }) => text).join('');
}

/** The exports and the methods of exports that have no doc comment. */
export function undocumented(project) {
  return project.children
    .flatMap((entry) => entry.children)
    .flatMap((exported) => [exported, ...exported.getChildrenByKind(ReflectionKind.Method)])
    .filter((declaration) => !commentOf(declaration))
    .map((declaration) => declaration.getFullName());
}

/** Each entry as [its name, the functions and constants that it exports]. */
export function valuesByEntry(project) {
  return project.children.map((entry) => [
    entry.name,
    entry.getChildrenByKind(ReflectionKind.Function | ReflectionKind.Variable),
  ]);
}
