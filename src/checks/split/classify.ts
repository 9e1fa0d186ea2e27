import type { CheckRules } from '../../core/contract';
import { pathMatcher } from '../../core/paths';
import type { Checks } from '../../engine/ports/checks';

export type Kind = ReturnType<Checks['classify']>;

const script = String.raw`[cm]?[jt]sx?`;
const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'));
const named = (...names: string[]): RegExp => new RegExp(`(^|/)(${names.join('|')})$`);

export const isScript = (path: string): boolean => scriptFile.test(path);
export const isSource = (path: string): boolean => sourceFile.test(path);
const scriptFile = new RegExp(`\\.${script}$`);
const sourceFile = new RegExp(
  `\\.(${script}|py|go|rs|java|kt|scala|groovy|rb|php|cs|swift|exs?|dart|c|cc|cpp|sh|bats|t)$`,
);

const configuration = anyOf(
  named(
    String.raw`(jest|vitest|ava|karma|playwright|cypress|wdio|nyc|c8)([.-][\w.-]+)?\.(conf|config|workspace|projects|preset)(\.[\w.-]+)?\.\w+`,
    String.raw`(jest|vitest|ava|karma|playwright|cypress|wdio|nyc|c8)\.(conf|config|workspace|projects|preset)(\.[\w.-]+)?\.\w+`,
    String.raw`\.(mocharc|taprc|nycrc|c8rc|borp)(\.\w+)?|mocha\.opts|jasmine\.json|node\.config\.json`,
    String.raw`\.npmrc|\.yarnrc(\.yml)?|bunfig\.toml|\.env\.test(ing)?|tsconfig\.(test|spec|jest|vitest)\.json`,
    String.raw`\.?pytest\.(ini|toml)|\.coveragerc|noxfile\.py|(site|user)customize\.py`,
    String.raw`\.cargo/config(\.toml)?|nextest\.toml|mvnw(\.cmd)?|junit-platform\.properties|testng\.xml`,
    String.raw`phpunit\.xml(\.dist)?|\.rspec|\.panda/config\.json`,
  ).source,
  String.raw`(^|/)(\.mvn/|META-INF/services/org\.(junit|testng))`,
);
const mixed = named(
  String.raw`package\.json|pyproject\.toml|setup\.cfg|tox\.ini|Cargo\.toml|pom\.xml`,
  String.raw`vite\.config\.${script}|GNUmakefile|[Mm]akefile`,
);

/** Names that nothing but a test has. */
const certainTest = anyOf(
  String.raw`\.(test|spec|test-d|cy)\.${script}$`,
  String.raw`_test\.go$`,
  String.raw`\.bats$`,
);
/** Names that runners collect, but that a program's own modules can have too. */
const likelyTest = named(
  String.raw`(tests?|test[-_][^/]*|[^/]*[-_](test|spec))\.${script}`,
  String.raw`(tests?|test_[^/]*|[^/]*_tests?)\.py`,
  String.raw`[^/]*_(test|spec)\.(rb|exs|dart|cc|cpp|c|sh)|[^/]*[a-z]Tests?\.(php|cs|swift)`,
);
const certainSupport = anyOf(
  String.raw`(^|/)(__(tests?|snapshots|mocks|fixtures|image_snapshots)__|testdata|src/(test|it/java|testFixtures))/`,
  named(String.raw`conftest\.py|(jest|vitest|mocha)[.-]setup[\w.-]*|setup-?[Tt]ests?\.${script}`).source,
  String.raw`\.(snap|snapshot|golden|ambr)$`,
);
const testFolder =
  /(^|\/)([Tt]ests?|specs?|e2e|cypress|(unit|integration|functional)[-_]?tests?|[\w.]+\.Tests)\//;
const likelySupport = anyOf(
  String.raw`(^|/)(test(ing)?[-_]?(utils?|helpers?|support|data|fixtures|lib|setup|cases|[Uu]tils?|[Hh]elpers?)|fixtures?|mocks|goldens?)(/|\.\w+$)`,
  String.raw`\.(mock|fixtures?)\.\w+$`,
);
const helperInTests =
  /(^|\/)(_[^/_][^/]*|(helpers?|utils?|support|common|setup|fixtures?|mocks?|__(fixtures|mocks|snapshots)__|testdata)(\/.*|\.\w+))$/;

/** Every name of a test or its support holds one of these. Looking for them first keeps a pass over all files quick. */
const testWord = /test|spec|e2e|\.cy\.|cypress|\.bats|mock|fixture|golden|snap|ambr|setup|src\/it\//i;

/** `certain` is false where only what imports the file can tell, as with `src/ab-test.js` or `django/test/`. */
export function classifyByName(path: string): { kind: Kind; certain: boolean } {
  const sure = (kind: Kind): { kind: Kind; certain: boolean } => ({ kind, certain: true });
  if (configuration.test(path)) return sure('configuration');
  if (certainTest.test(path)) return sure('test');
  if (
    /(^|\/)src\/main\/(java|kotlin|scala|resources)\//.test(path) &&
    !certainSupport.test(path.split('src/main/')[0] ?? '')
  ) {
    return sure('code');
  }
  const inTests = testFolder.exec(path);
  // A folder called `spec` holds specifications as often as it holds tests.
  if (inTests?.[2]?.startsWith('spec') && !isSource(path) && !certainSupport.test(path)) {
    return { kind: /\.(md|rst|adoc)$/.test(path) ? 'code' : 'support', certain: false };
  }
  const belongs = certainSupport.test(path) || inTests?.index === 0;
  if (belongs || inTests) return { kind: holdsTests(path) ? 'test' : 'support', certain: belongs };
  if (mixed.test(path) && !likelySupport.test(path)) return sure('mixed');
  if (likelySupport.test(path)) return { kind: 'support', certain: false };
  return { kind: likelyTest.test(path) ? 'test' : 'code', certain: false };
}

/** For a file in a folder of tests. */
function holdsTests(path: string): boolean {
  const inner = path.slice(Math.max(0, path.search(testFolder)));
  if (!isSource(path) || helperInTests.test(inner) || likelySupport.test(inner)) return false;
  if (path.endsWith('.py')) return likelyTest.test(path);
  if (/\.(java|kt|scala|groovy)$/.test(path))
    return /\/(Test[^/]*|IT[^/]*|[^/]*(Tests?|TestCase|IT|Spec))\.\w+$/.test(path);
  if (isScript(path) && !/(^|\/)(tests?|specs?|e2e|__tests__)\//.test(path)) return likelyTest.test(path);
  return !/\.(go|d\.ts)$|\/mod\.rs$/.test(path);
}

const matchers = new WeakMap<CheckRules, (path: string) => boolean>();

export function isDeclaredTestPath(path: string, rules: CheckRules): boolean {
  const matcher = matchers.get(rules) ?? pathMatcher(rules.test_paths);
  matchers.set(rules, matcher);
  return matcher(path);
}

/** Whether `classify` could call it a test or support. */
export function mayServeTests(path: string, rules: CheckRules): boolean {
  return testWord.test(path) || isDeclaredTestPath(path, rules);
}

export function isTest(path: string, rules: CheckRules): boolean {
  return mayServeTests(path, rules) && classify(path, rules) === 'test';
}

export function classify(path: string, rules: CheckRules): Kind {
  const { kind } = classifyByName(path);
  if ((kind !== 'code' && kind !== 'mixed') || !isDeclaredTestPath(path, rules)) return kind;
  return isSource(path) && !helperInTests.test(path) ? 'test' : 'support';
}
