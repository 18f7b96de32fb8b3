// What is done to a cell's text before and after tslab compiles it.
import type TypeScript from '@tslab/typescript-for-tslab';
import { parse, ts } from './compiler.js';
import { declarationsIn, type Edit, edited } from './syntax.js';

/** What a compiled cell finds in the global `__tslab__`. */
export interface Runtime {
  /** The variables of all cells. */
  exports: Record<string, unknown>;
  /** These names have their values now. */
  assigned(names: string[]): void;
  checkpoint(): void;
  /** How many interrupts there have been. */
  interrupts: number;
  /** Gives `value`, or throws if there has been an interrupt since `interrupts` was read. */
  resume<T>(interrupts: number, value: T): T;
}

/**
 * tslab links a cell to the variables of earlier ones, but misses `{ a }` and takes the property in the pattern `{ a: b }`
 * for a variable, so both are spelled out. It exports every declaration itself, so `export` is dropped.
 */
export function beforeCompiling(code: string): string {
  const file = parse(code);
  return edited(file, (node): Edit[] => {
    if (ts.isShorthandPropertyAssignment(node)) return [[node.getStart(), `${node.name.text}: `]];
    if (ts.isBindingElement(node) && node.propertyName && ts.isIdentifier(node.propertyName))
      return [[node.getStart(), `"${node.propertyName.text}"`, node.propertyName.end]];
    const isExport = node.kind === ts.SyntaxKind.ExportKeyword && node.parent.parent === file;
    const isDefault = isExport && ts.getCombinedModifierFlags(node.parent as never) & ts.ModifierFlags.Default;
    return isExport && !isDefault ? [[node.getStart(), '', node.end]] : [];
  });
}

const stored = (names: string[]): string => names.map((name) => `exports.${name} = ${name};`).join(' ');
const announced = (names: string[]): string => `__tslab__.assigned(${JSON.stringify(names)});`;

function isChangeable(statement: TypeScript.Node): statement is TypeScript.VariableStatement {
  return ts.isVariableStatement(statement) && !(statement.declarationList.flags & ts.NodeFlags.Const);
}

/**
 * Rewrites a cell's compiled module, whose last `export { … }` lists its names. Each is stored as soon as it has its
 * value, so that it outlives a later error. A `let` lives only in the store, so that all cells see one variable. Code
 * that was waiting during an interrupt does not go on.
 */
export function afterCompiling(javascript: string): { code: string; names: string[] } {
  const file = parse(javascript);
  const list = file.statements.findLast(ts.isExportDeclaration);
  const clause = list?.moduleSpecifier ? undefined : list?.exportClause;
  const names = clause && ts.isNamedExports(clause) ? clause.elements.map(({ name }) => name.text) : [];
  const code = edited(file, (node): Edit[] => {
    if (ts.isAwaitExpression(node)) {
      return [
        [node.getStart(), '__tslab__.resume(__tslab__.interrupts, '],
        [node.end, ')'],
      ];
    }
    if (node.parent !== file) return [];
    if (node === list && clause) return [[node.getStart(), 'export {};', node.end]];
    const own = declarationsIn(node)
      .map(({ name }) => name)
      .filter((name) => names.includes(name));
    if (own.length === 0) return [];
    if (!isChangeable(node)) return [[node.end, ` ${stored(own)} ${announced(own)} `]];
    const unset = node.declarationList.declarations.filter(({ initializer }) => !initializer);
    return [
      [node.getStart(), 'export '],
      ...unset.map(({ end }): Edit => [end, ' = undefined']),
      [node.end, ` ${announced(own)} `],
    ];
  });
  return { code, names };
}

/** CommonJS begins by emptying every export, which would lose the old value of a `let` whose cell fails before it. */
export function withoutEmptying(commonJs: string): string {
  return commonJs.replace(/("__esModule", \{ value: true \}\);\n)(?:exports\.\S+ = )+void 0;\n/, '$1');
}
