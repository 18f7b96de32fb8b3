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
  /** For each mention of a variable of a block or a function, an object that stands for that variable. */
  locals: Map<Identifier, object>;
}

/** Throws a SyntaxError if the source does not parse. Types are stripped, not checked. */
export function readCell(source: string): CellCode {
  const javascript = transform(source, { transforms: ['typescript'], keepUnusedImports: true }).code;
  const program = parse(javascript, { ecmaVersion: 'latest', sourceType: 'module', ranges: true });
  const [outside, cell, ...inner] = analyze(program as never, { ecmaVersion: 2022, sourceType: 'module' }).scopes;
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
  const mentions = inner
    .flatMap(({ variables }) => variables)
    .flatMap((variable) =>
      [...(variable.identifiers as unknown as Identifier[]), ...identifiers(variable.references)].map(
        (mention) => [mention, variable] as const,
      ),
    );
  return {
    javascript,
    program,
    declared: own.map(({ name }) => name),
    imports,
    outerUses: identifiers(references),
    ownUses: identifiers(own.flatMap((variable) => variable.references)),
    definitions: new Map(own.map(({ name, defs }) => [name, defs[0].node as unknown as AnyNode])),
    locals: new Map(mentions),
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
  const { javascript, program, declared, outerUses, ownUses, definitions } = code;
  const edits: [start: number, end: number, text: string][] = [];
  const shorthands = new Set<number>();
  full(program, (node) => {
    if (node.type === 'ImportExpression') edits.push([node.start, node.start, '$']);
    if (node.type !== 'ObjectExpression' && node.type !== 'ObjectPattern') return;
    for (const property of node.properties)
      if ('shorthand' in property && property.shorthand) shorthands.add(property.start);
  });
  const endOf = ({ end }: AnyNode): number => (javascript[end - 1] === ';' ? end - 1 : end);
  // A `let` lives only among the shared variables, so its declaration becomes an assignment.
  const lets = new Set<AnyNode | undefined>();
  for (const statement of program.body) {
    const node = (statement.type === 'ExportNamedDeclaration' && statement.declaration) || statement;
    if (node !== statement) edits.push([statement.start, node.start, ';']);
    if (node.type === 'ImportDeclaration') edits.push([node.start, node.end, ';']);
    if (node.type !== 'VariableDeclaration' || node.kind !== 'let') continue;
    edits.push([node.start, node.start + 'let'.length, ';(']);
    for (const declarator of node.declarations) {
      const { id, init } = declarator;
      lets.add(declarator);
      if (!init) edits.push([id.start, id.start, '$shared.'], [id.end, id.end, ' = undefined']);
    }
    edits.push([endOf(node), endOf(node), ');']);
  }
  const isLet = (name: string): boolean => lets.has(definitions.get(name));
  const imported = importedBy(code);
  for (const { name, start } of [...outerUses, ...ownUses.filter(({ name }) => isLet(name))]) {
    const owner = imported.includes(name) ? '$imports' : isLet(name) || isShared(name) ? '$shared' : undefined;
    if (owner) edits.push([start, start, `${shorthands.has(start) ? `${name}: ` : ''}${owner}.`]);
  }
  const last = program.body.findLast(({ type }) => type !== 'ImportDeclaration');
  if (last?.type === 'ExpressionStatement') {
    edits.unshift([last.start, last.start, ';return [(']);
    edits.push([endOf(last), endOf(last), ')]']);
  }
  const accessors = declared.filter((name) => !isLet(name)).map((name) => `get ${name}() { return ${name}; }`);
  let body = `'use strict'; $share({ ${accessors.join(', ')} }); `;
  let copied = 0;
  for (const [start, end, text] of edits.sort((a, b) => a[0] - b[0])) {
    body += javascript.slice(copied, start) + text;
    copied = end;
  }
  return body + javascript.slice(copied);
}
