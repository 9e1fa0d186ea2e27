import { named } from '../file-kinds';
import { catchClauses, detection, unwrittenWords, type HintRules } from '../hint-rules';

export const hints: HintRules = {
  patterns: [{ ...detection, line: /forName\("org\.(junit|testng)|getProperty\("surefire\./ }],
  suppression: /@SuppressWarnings/,
  isUnwritten: (statement) => statement.startsWith('throw ') && unwrittenWords.test(statement),
  handlers: (root) => catchClauses(root, (heading) => /\b((Runtime)?Exception|Throwable)\b/.test(heading)),
  neutralNames: /^(assert[A-Z]\w*|Assert(ions)?|Math|String|System)$/,
  assertion: /^(Assert(ions)?\.)?assert/,
  tautology: /^(\w+\.)?assert(True\(true\)|False\(false\)|Equals\((?<want>[\w."]+), \k<want>\))$/,
  settings: [
    {
      files: named(String.raw`pom\.xml|build\.gradle(\.kts)?`),
      lax: /<(failOn(Violation|Warning|Error)|haltOnFailure)>false|<(checkstyle|spotbugs|pmd|jacoco)\.skip>true|\bignoreFailures *= *true/,
      strict: /-Werror\b/,
      floor: /<minimum>|\bminimum *= */,
    },
  ],
};
