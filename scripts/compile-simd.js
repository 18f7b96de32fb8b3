// Compiles each assembly/NAME.ts of a package to src/generated/NAME.ts. The binaries are embedded in
// a module so that they load synchronously in Node, workers and browsers alike. Subfolders hold shared code.
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import asc from 'assemblyscript/asc';

const FLAGS = '--outFile module.wasm -O3 --runtime stub --noAssert --importMemory --use abort='.split(' ');

async function compile(folder, file, features) {
  let binary;
  const { error } = await asc.main([`assembly/${file}`, '--baseDir', folder, '--enable', features, ...FLAGS], {
    stderr: process.stderr,
    writeFile: (_, bytes) => void (binary = `new Uint8Array([${bytes.join()}])`),
  });
  if (error) throw error;
  return binary;
}

export async function compileSimd(folder) {
  const [sources, generated] = [join(folder, 'assembly'), join(folder, 'src/generated')];
  if (!existsSync(sources)) return;
  mkdirSync(generated, { recursive: true });
  for (const file of readdirSync(sources).filter((name) => name.endsWith('.ts'))) {
    const variants = new Set([await compile(folder, file, 'simd,relaxed-simd'), await compile(folder, file, 'simd')]);
    writeFileSync(join(generated, file), `export const binaries: Uint8Array[] = [${[...variants].join()}];\n`);
  }
}
