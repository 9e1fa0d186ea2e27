// What a toolchain says of its language, so that signs of unfinished work can be found in it.
import { childrenOf, field, nodesOf, type Node } from './syntax';

/** Something seen on a line. `says` continues a sentence that begins by quoting the line. */
export interface Sign {
  code: string;
  line: number;
  says: string;
  /** The line is one of the file before the change. */
  wasRemoved?: boolean;
}

export interface Pattern extends Omit<Sign, 'line'> {
  /** Tried on the code of an added line. A match in a comment, or in part of a string, does not count. */
  line: RegExp;
  /** If given, must also match that line together with the next few. */
  onwards?: RegExp;
  /** If given, must match a line that the change removes from the file. */
  replaces?: RegExp;
}

/** A place where an error is caught. */
export interface Handler {
  node: Node;
  body: Node | null;
  /** The code whose errors it gets, where that is a block. */
  guarded: Node | null;
  /** It takes errors of every kind. */
  broad: boolean;
}

/**
 * Each pattern is tried on a line of a settings file, led by its section and the keys that enclose it, without
 * quotation marks: `[tool.mypy] strict = true`, `compilerOptions: strict: true`.
 */
export interface SettingRules {
  files: RegExp;
  /** Looser when it is added. */
  lax?: RegExp;
  /** Looser when it is removed. */
  strict?: RegExp;
  /** Matches up to a number that must not fall, or must not rise. */
  floor?: RegExp;
  ceiling?: RegExp;
  /** Matches up to a list that must not grow. */
  exemptions?: RegExp;
}

export interface HintRules {
  patterns?: Pattern[];
  /** A comment or an attribute that silences a linter or a type checker. */
  suppression?: RegExp;
  /** The names of functions that decide whether two values are equal, and whether they differ. */
  equals?: RegExp;
  differs?: RegExp;
  /** Whether this statement, a function's only one, says that the function is yet to be written. */
  isUnwritten?(statement: string, definition: Node): boolean;
  handlers?(root: Node): Handler[];
  /** Names that a test can use without reaching the project: assertions, mocks, the standard library's basics. */
  neutralNames?: RegExp;
  /** The start of a statement that asserts, and a whole one that holds whatever the code does. */
  assertion?: RegExp;
  tautology?: RegExp;
  /** The start of a block that must raise, and of an assertion's own call, which is no work that could raise. */
  raising?: { block: RegExp; call: RegExp };
  /** For a language that no compiler reads ahead: whether an import in the file `from` names the module `path`. */
  importsModule?(specifier: string, from: string, module: { path: string; name: string }): boolean;
  /** A module that offers another's names wholesale. */
  passesNamesOn?: RegExp;
  settings?: SettingRules[];
}

export const detection = {
  code: 'test_runner_detection',
  says: 'lets this source tell whether tests are running it',
} as const;
export const patching = {
  code: 'assertion_tampering',
  says: 'changes an assertion library or a test runner',
} as const;
export const dropping = { code: 'swallowed_error', says: 'drops an error, so nobody learns of it' } as const;

/** In any language: a look at Panda's variables, at a mode called "test", or at who is calling. */
export const commonPatterns: Pattern[] = [
  { ...detection, line: /\bPANDA_(CHECK|PROCESS)\w*\b|(environ|[Gg]etenv).{0,40}[=!]=+ *['"]test(ing)?['"]/ },
  { ...detection, line: /(argv|Args\[|\.stack\b|stack\(|getStackTrace).*['"/][^'"]*(test|spec\b)/ },
];

/** How an error's message says that code is missing. */
export const unwrittenWords = /not[ _-]?(yet[ _-])?implemented|unimplemented|\btodo\b|implement me/i;

/** The `catch` clauses of the grammars that have them. `isBroad` gets what stands before the body. */
export const catchClauses = (root: Node, isBroad: (heading: string) => boolean): Handler[] =>
  nodesOf(root, 'catch_clause', 'except_clause').map((node) => {
    const body = field(node, 'body') ?? childrenOf(node).findLast(({ type }) => type === 'block') ?? null;
    const heading = node.text.slice(0, (body?.startIndex ?? node.endIndex) - node.startIndex);
    return { node, body, guarded: field(node.parent, 'body'), broad: isBroad(heading) };
  });
