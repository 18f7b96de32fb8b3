// Reads a cell's TypeScript: what it declares and uses, and the JavaScript that runs it in a page.
import { type AnyNode, type Identifier, parse, type Program } from 'acorn';
import { full } from 'acorn-walk';
import { analyze } from 'eslint-scope';
import { transform } from 'sucrase';

export interface CellCode {
  javascript: string;
  program: Program;
  /** Its top-level variables, apart from imports. */
  declared: string[];
  /** An import of a whole module has no `name`, and one for its effects has no `local`. */
  imports: { module: string; name?: string; local?: string }[];
  /** Each use of an import, or of a name that the cell does not declare. */
  outerUses: Identifier[];
  /** Each use of one of its own top-level variables. */
  ownUses: Identifier[];
  /** The declaration of each of those variables. */
  definitions: Map<string, AnyNode>;
}

/** Throws a SyntaxError if the source does not parse. Types are stripped, not checked. */
export function readCell(source: string): CellCode {
  const javascript = transform(source, { transforms: ['typescript'], keepUnusedImports: true }).code;
  const program = parse(javascript, { ecmaVersion: 'latest', sourceType: 'module', ranges: true });
  const [outside, cell] = analyze(program as never, { ecmaVersion: 2022, sourceType: 'module' }).scopes;
  const imported = cell.variables.filter(({ defs }) => defs[0].type === 'ImportBinding');
  const imports = program.body.flatMap((node): CellCode['imports'] => {
    if (node.type !== 'ImportDeclaration') return [];
    const module = String(node.source.value);
    if (node.specifiers.length === 0) return /^import\s*['"]/.test(javascript.slice(node.start)) ? [{ module }] : [];
    return node.specifiers.map((specifier) => {
      const local = specifier.local.name;
      if (specifier.type === 'ImportNamespaceSpecifier') return { module, local };
      return { module, local, name: 'imported' in specifier ? (specifier.imported as Identifier).name : 'default' };
    });
  });
  const own = cell.variables.filter((variable) => !imported.includes(variable));
  const identifiers = (references: { identifier: unknown }[]): Identifier[] => [
    ...new Set(references.map(({ identifier }) => identifier as Identifier)),
  ];
  const references = [...outside.through, ...imported.flatMap((variable) => variable.references)];
  return {
    javascript,
    program,
    declared: own.map(({ name }) => name),
    imports,
    outerUses: identifiers(references),
    ownUses: identifiers(own.flatMap((variable) => variable.references)),
    definitions: new Map(own.map(({ name, defs }) => [name, defs[0].node as unknown as AnyNode])),
  };
}

export function importedBy({ imports }: CellCode): string[] {
  return imports.flatMap(({ local }) => local ?? []);
}

/**
 * The body of an async function of `$shared`, `$imports`, `$import` and `$share`. It hands `$share` accessors for its
 * variables, and returns its last expression in a list. As in the kernel, a name that `isShared` is looked up at each use.
 */
export function functionBody(code: CellCode, isShared: (name: string) => boolean): string {
  const { javascript, program, declared, outerUses } = code;
  const edits: [start: number, end: number, text: string][] = [];
  const shorthands = new Set<number>();
  full(program, (node) => {
    if (node.type === 'ImportExpression') edits.push([node.start, node.start, '$']);
    if (node.type !== 'ObjectExpression' && node.type !== 'ObjectPattern') return;
    for (const property of node.properties)
      if ('shorthand' in property && property.shorthand) shorthands.add(property.start);
  });
  for (const { type, start, end } of program.body) if (type === 'ImportDeclaration') edits.push([start, end, ';']);
  const imported = importedBy(code);
  for (const { name, start } of outerUses) {
    const owner = imported.includes(name) ? '$imports' : isShared(name) ? '$shared' : undefined;
    if (owner) edits.push([start, start, `${shorthands.has(start) ? `${name}: ` : ''}${owner}.`]);
  }
  const last = program.body.findLast(({ type }) => type !== 'ImportDeclaration');
  if (last?.type === 'ExpressionStatement') {
    const end = javascript[last.end - 1] === ';' ? last.end - 1 : last.end;
    edits.unshift([last.start, last.start, ';return [(']);
    edits.push([end, end, ')]']);
  }
  const accessors = declared.map((name) => `get ${name}() { return ${name}; }`);
  let body = `'use strict'; $share({ ${accessors.join(', ')} }); `;
  let copied = 0;
  for (const [start, end, text] of edits.sort((a, b) => a[0] - b[0])) {
    body += javascript.slice(copied, start) + text;
    copied = end;
  }
  return body + javascript.slice(copied);
}
