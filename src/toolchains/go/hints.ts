import { named } from '../file-kinds';
import { detection, dropping, unwrittenWords, type HintRules } from '../hint-rules';
import { field, nodesOf } from '../syntax';

export const hints: HintRules = {
  patterns: [
    { ...detection, line: /\btesting\.Testing\(\)|flag\.Lookup\("test\./ },
    { ...dropping, line: /^_ = err$|^_ = recover\(\)|^recover\(\)$|func\(\) { (_ = )?recover\(\) }/ },
    { ...dropping, line: /^\w+, _ :?= [\w.]+\(/, replaces: /^if err != nil/ },
    {
      ...dropping,
      line: /^if err != nil {$/,
      onwards: /^.*\nreturn (.*, )?nil\n/,
      replaces: /^return .*\berr\b/,
    },
  ],
  suppression: /\/\/ *(nolint\b|lint:ignore)/,
  equals: /^Equals?$/,
  isUnwritten: (statement) =>
    /^(panic\(|return .*(errors\.New|Errorf)\()/.test(statement) && unwrittenWords.test(statement),
  handlers: (root) =>
    nodesOf(root, 'if_statement')
      .filter((node) => field(node, 'condition')?.text === 'err != nil' && !field(node, 'alternative'))
      .map((node) => ({ node, body: field(node, 'consequence'), guarded: null, broad: true })),
  neutralNames: /^(t|assert|require|min|max|len)$/,
  assertion: /^((assert|require)\.|t\.(Error|Fatal|Fail))/,
  tautology: /^(assert|require)\.(True\(t, true\)|Equal\(t, (?<want>[\w."]+), \k<want>\))$/,
  settings: [
    {
      files: named(String.raw`\.golangci\.(ya?ml|toml)`),
      lax: /\b(disable-all: true|issues-exit-code: 0)/,
      exemptions: /^linters: disable:|\b(skip|exclude)-(dirs|files):/,
    },
  ],
};
