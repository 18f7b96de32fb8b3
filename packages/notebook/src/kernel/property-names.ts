import type TypeScript from '@tslab/typescript-for-tslab';

/**
 * Rewrites `{ a }` as `{ a: a }` and the pattern `{ a: b }` as `{ "a": b }`. tslab links a cell to the variables of
 * earlier ones, but misses the first kind and takes the property in the second for a variable.
 */
export function spellOutProperties(compiler: typeof TypeScript, code: string): string {
  const file = compiler.createSourceFile('cell.ts', code, compiler.ScriptTarget.Latest);
  let rewritten = '';
  let copied = 0;
  function replace(name: TypeScript.Identifier, text: string): void {
    rewritten += code.slice(copied, name.getStart(file)) + text;
    copied = name.end;
  }
  function visit(node: TypeScript.Node): void {
    if (compiler.isShorthandPropertyAssignment(node)) replace(node.name, `${node.name.text}: ${node.name.text}`);
    if (compiler.isBindingElement(node) && node.propertyName && compiler.isIdentifier(node.propertyName)) {
      replace(node.propertyName, `"${node.propertyName.text}"`);
    }
    compiler.forEachChild(node, visit);
  }
  visit(file);
  return rewritten + code.slice(copied);
}
