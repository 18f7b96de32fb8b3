// Runs cells as the kernel does, but without checking their types, which is most of the kernel's time.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { compileFunction } from 'node:vm';
import type TypeScript from '@tslab/typescript-for-tslab';

const ownRequire = createRequire(import.meta.url);
const ts: typeof TypeScript = ownRequire('@tslab/typescript-for-tslab');

const EARLIER = 'earlier-cells';
/** How the compiler spells a use of a name that is imported from there. */
const USE_OF_EARLIER = /\bearlier_cells_1\.([\p{ID_Continue}$]+)/gu;
const NOT_VARIABLES = new Set(['arguments', 'await', 'yield', 'require', 'exports']);
const OPTIONS = {
  module: ts.ModuleKind.CommonJS,
  target: ts.ScriptTarget.ES2022,
  esModuleInterop: true,
  noImplicitUseStrict: true,
  ignoreDeprecations: '5.0',
};

function transpile(code: string): string {
  const { outputText, diagnostics } = ts.transpileModule(code, { compilerOptions: OPTIONS, reportDiagnostics: true });
  if (diagnostics?.length) throw new SyntaxError(ts.flattenDiagnosticMessageText(diagnostics[0].messageText, '\n'));
  return outputText;
}

function namesIn(node: TypeScript.Node, names = new Set<string>()): Set<string> {
  if (ts.isIdentifier(node)) {
    const keyword = ts.identifierToKeywordKind(node) ?? ts.SyntaxKind.Identifier;
    const isReserved = keyword >= ts.SyntaxKind.FirstReservedWord && keyword <= ts.SyntaxKind.LastReservedWord;
    if (node.text && !isReserved && !NOT_VARIABLES.has(node.text)) names.add(node.text);
  }
  ts.forEachChild(node, (child) => void namesIn(child, names));
  return names;
}

function parse(code: string): { file: TypeScript.SourceFile; declared: string[] } {
  const file = ts.createSourceFile('cell.ts', code, ts.ScriptTarget.Latest, true);
  // The binder is an internal of the compiler, whose version is pinned.
  (ts as unknown as { bindSourceFile(file: unknown, options: unknown): void }).bindSourceFile(file, OPTIONS);
  const { locals } = file as unknown as { locals: Map<string, unknown> };
  return {
    file,
    declared: [...locals.keys()].map((name) => ts.unescapeLeadingUnderscores(name as TypeScript.__String)),
  };
}

function declares({ declarationList }: TypeScript.VariableStatement, name: string): boolean {
  const binds = (node: TypeScript.Node): boolean | undefined =>
    ts.isIdentifier(node)
      ? node.text === name
      : 'name' in node
        ? binds(node.name as TypeScript.Node)
        : ts.forEachChild(node, binds);
  return declarationList.declarations.some(binds);
}

/** A cell as a module that imports what it does not declare, and exports what it does. Its last expression is the default. */
function toModule(code: string, variables: object): string {
  const { file, declared } = parse(code);
  const used = [...namesIn(file)].filter(
    (name) => !declared.includes(name) && (Object.hasOwn(variables, name) || !(name in globalThis)),
  );
  const changeable = file.statements
    .filter(ts.isVariableStatement)
    .filter(({ declarationList }) => !(declarationList.flags & ts.NodeFlags.Const));
  // The compiler keeps an exported `let` in the exports alone, so that all cells see one variable.
  const statements = file.statements.map((statement, index) => {
    const text = statement.getText();
    if (changeable.some((other) => other === statement) && !text.startsWith('export')) return `export ${text}`;
    const isShown = index === file.statements.length - 1 && ts.isExpressionStatement(statement);
    return isShown ? `export default (${statement.expression.getText()})` : text;
  });
  const exported = declared.filter((name) => !changeable.some((statement) => declares(statement, name)));
  return [`import { ${used.join(', ')} } from '${EARLIER}'`, ...statements, `export { ${exported.join(', ')} }`].join(
    ';\n',
  );
}

export class Cells {
  readonly variables: Record<string, unknown>;
  readonly #require: (name: string) => unknown;

  /** `missing` gives the value of a name that no cell has declared, or throws. */
  constructor(require: (name: string) => unknown, missing: (name: string) => unknown) {
    this.#require = require;
    this.variables = Object.create(
      new Proxy({}, { get: (_, name) => (typeof name === 'string' ? missing(name) : undefined) }),
    );
  }

  /** Runs those of the `spare` cells, last first, that declare a name which `code` uses and no cell has declared yet. */
  async provideFor(code: string, spare: string[]): Promise<void> {
    if (spare.length === 0) return;
    for (const [, name] of transpile(toModule(code, this.variables)).matchAll(USE_OF_EARLIER)) {
      if (Object.hasOwn(this.variables, name)) continue;
      const index = spare.findLastIndex((cell) => parse(cell).declared.includes(name));
      if (index < 0) continue;
      await this.provideFor(spare[index], spare.slice(0, index));
      await this.run(spare[index]);
    }
  }

  /** The value of the cell's last expression, in a box so that it is not awaited. */
  async run(code: string): Promise<{ value: unknown }> {
    const result = { value: undefined as unknown };
    const set = (name: string | symbol, value: unknown): boolean => {
      if (name === 'default') result.value = value;
      else if (name !== '__esModule') this.variables[name as string] = value;
      return true;
    };
    const exports = new Proxy(
      {},
      {
        get: (_, name) => this.variables[name as string],
        set: (_, name, value) => set(name, value),
        defineProperty: (_, name, { get, value }) => set(name, get ? get() : value),
      },
    );
    const body = `return (async () => {${transpile(toModule(code, this.variables))}\n})();`;
    await compileFunction(body, ['exports', 'require'])(exports, (name: string) =>
      name === EARLIER ? this.variables : this.#require(name),
    );
    return result;
  }
}

/** Lets cells import the TypeScript files beside their notebook. */
export function allowTypeScriptImports(): void {
  ownRequire.extensions['.ts'] = (module, file) =>
    (module as unknown as { _compile(code: string, file: string): void })._compile(
      transpile(readFileSync(file, 'utf8')),
      file,
    );
}
