import type TypeScript from '@tslab/typescript-for-tslab';
import { parse, ts } from './compiler.js';
import { declarationsIn } from './syntax.js';

const WORD = /[\p{ID_Continue}$]+/gu;

/** A statement that declares `node`, and nothing else of `statement`. */
function alone(statement: TypeScript.Statement, node: TypeScript.Node): string {
  if (ts.isVariableStatement(statement)) {
    const head = statement.getSourceFile().text.slice(statement.pos, statement.declarationList.declarations.pos);
    return `${head} ${node.getText()};`;
  }
  if (!ts.isImportDeclaration(statement)) return statement.getFullText();
  const clause = statement.importClause!;
  const what =
    node === clause ? clause.name!.text : ts.isImportSpecifier(node) ? `{ ${node.getText()} }` : node.getText();
  return `import ${clause.isTypeOnly ? 'type ' : ''}${what} from ${statement.moduleSpecifier.getText()};`;
}

/** The types of what cells have declared, by name. A cell is shown only those it needs, so its time does not grow with their number. */
export class Declarations {
  readonly #texts = new Map<string, string>();

  all(): string {
    return [...this.#texts.values()].join('\n');
  }

  /** Those that `code` mentions, and those that these mention in turn. */
  neededBy(code: string): string {
    const words = new Set(code.match(WORD));
    const needed: string[] = [];
    for (const word of words) {
      const text = this.#texts.get(word);
      if (text === undefined) continue;
      needed.push(text);
      for (const other of text.match(WORD)!) words.add(other);
    }
    return needed.join('\n');
  }

  /** Takes in a declaration file, but for the names in `except`. */
  add(declarations: string, except: ReadonlySet<string>): void {
    const added = new Map<string, string>();
    for (const statement of parse(declarations).statements) {
      for (const { name, node } of declarationsIn(statement))
        added.set(name, `${added.get(name) ?? ''}\n${alone(statement, node).trim()}`);
    }
    for (const [name, text] of added) if (!except.has(name)) this.#texts.set(name, text);
  }
}
