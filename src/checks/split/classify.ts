import type { CheckRules } from '../../core/contract';
import { pathMatcher } from '../../core/paths';
import type { Checks } from '../../ports/checks';
import { toolchains } from '../../toolchains/all';
import { anyOf, named } from '../../toolchains/file-kinds';
import { allPatterns } from '../../toolchains/files';
import { isSource, toolchainOf } from '../../toolchains/source';

export type Kind = ReturnType<Checks['classify']>;

const configuration = anyOf(
  named(String.raw`\.env\.test(ing)?|\.panda/config\.json`),
  allPatterns('settings'),
);
const mixed = allPatterns('mixed');
const certainTest = allPatterns('tests');
const likelyTest = allPatterns('likelyTests');
const certainSupport = anyOf(/(^|\/)testdata\/|\.(snap|snapshot|golden)$/, allPatterns('support'));
const testFolder =
  /(^|\/)([Tt]ests?|specs?|e2e|cypress|(unit|integration|functional)[-_]?tests?|[\w.]+\.Tests)\//;
const likelySupport = anyOf(
  /(^|\/)(test(ing)?[-_]?(utils?|helpers?|support|data|fixtures|lib|setup|cases|[Uu]tils?|[Hh]elpers?)|fixtures?|mocks|goldens?)(\/|\.\w+$)/,
  /\.(mock|fixtures?)\.\w+$/,
);
const helperInTests =
  /(^|\/)(_[^/_][^/]*|(helpers?|utils?|support|common|setup|fixtures?|mocks?|__(fixtures|mocks|snapshots)__|testdata)(\/.*|\.\w+))$/;

/** Every name of a test or its support holds one of these. Looking for them first keeps a pass over all files quick. */
const testWord = new RegExp(
  anyOf(/test|spec|e2e|cypress|mock|fixture|golden|snap|setup/, allPatterns('testWords')).source,
  'i',
);

/** `certain` is false where only what imports the file can tell, as with `src/ab-test.*` or a library's own `test/`. */
export function classifyByName(path: string): { kind: Kind; certain: boolean } {
  const sure = (kind: Kind): { kind: Kind; certain: boolean } => ({ kind, certain: true });
  if (configuration.test(path)) return sure('configuration');
  if (certainTest.test(path)) return sure('test');
  if (toolchains.some(({ files }) => files.isCode?.(path))) return sure('code');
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
  return toolchainOf(path)?.files.holdsTests?.(path) ?? true;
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
