// Compiles each assembly/NAME.ts of the current package to src/generated/NAME.ts. The binaries are embedded in
// a module so that they load synchronously in Node, workers and browsers alike. Subfolders hold shared code.
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import asc from 'assemblyscript/asc';

const FLAGS = ['--outFile', 'module.wasm', '-O3', '--runtime', 'stub', '--noAssert', '--use', 'abort='];

async function compile(file, features) {
  let binary;
  const { error } = await asc.main([`assembly/${file}`, '--enable', features, ...FLAGS], {
    stderr: process.stderr,
    writeFile: (_, bytes) => void (binary = `new Uint8Array([${bytes.join()}])`),
  });
  if (error) throw error;
  return binary;
}

mkdirSync('src/generated', { recursive: true });
for (const file of readdirSync('assembly').filter((name) => name.endsWith('.ts'))) {
  const variants = new Set([await compile(file, 'simd,relaxed-simd'), await compile(file, 'simd')]);
  writeFileSync(`src/generated/${file}`, `export const binaries: Uint8Array[] = [${[...variants].join()}];\n`);
}
