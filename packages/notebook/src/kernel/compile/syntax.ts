import type TypeScript from '@tslab/typescript-for-tslab';
import { parse, ts } from './compiler.js';

/** Puts `text` in the place of what lies from `start` to `end`, or inserts it at `start`. */
export type Edit = [start: number, text: string, end?: number];

/** The file's text, with the edits that `editsAt` gives for each of its nodes. */
export function edited(file: TypeScript.SourceFile, editsAt: (node: TypeScript.Node) => Edit[]): string {
  const edits: Edit[] = [];
  // Inner nodes come first, so that their brackets close before what follows the outer one.
  function visit(node: TypeScript.Node): void {
    ts.forEachChild(node, visit);
    edits.push(...editsAt(node));
  }
  visit(file);
  let [result, copied] = ['', 0];
  for (const [start, text, end = start] of edits.sort(([a], [b]) => a - b)) {
    result += file.text.slice(copied, start) + text;
    copied = end;
  }
  return result + file.text.slice(copied);
}

/** The nodes by which a statement gives names: itself, its variables or its imports. */
export function declarationsIn(node: TypeScript.Node | undefined): { name: string; node: TypeScript.Node }[] {
  if (!node) return [];
  if (ts.isVariableStatement(node)) return node.declarationList.declarations.flatMap(declarationsIn);
  if (ts.isImportDeclaration(node))
    return [node.importClause, node.importClause?.namedBindings].flatMap(declarationsIn);
  if (ts.isNamedImports(node) || ts.isObjectBindingPattern(node) || ts.isArrayBindingPattern(node))
    return [...node.elements].flatMap(declarationsIn);
  const { name } = node as TypeScript.NamedDeclaration;
  return name && ts.isIdentifier(name) ? [{ name: name.text, node }] : declarationsIn(name);
}

export function hasSyntaxError(code: string): boolean {
  return (parse(code) as unknown as { parseDiagnostics: unknown[] }).parseDiagnostics.length > 0;
}
