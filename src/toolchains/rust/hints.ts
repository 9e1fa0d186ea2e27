import { named } from '../file-kinds';
import { detection, dropping, type HintRules } from '../hint-rules';
import { field, nodesOf } from '../syntax';

export const hints: HintRules = {
  patterns: [
    { ...detection, line: /\bcfg!\(test\)|#\[cfg\(not\(test\)\)]/ },
    {
      ...dropping,
      line: /^let _ = .*\);$|\.ok\(\);$|\.parse\b.*\.unwrap_or_default\(\)/,
      replaces: /\)\?;$/,
    },
  ],
  suppression: /#!?\[allow\(/,
  equals: /^eq$/,
  differs: /^ne$/,
  isUnwritten: (statement) => /^(todo|unimplemented)!/.test(statement),
  handlers: (root) =>
    nodesOf(root, 'match_arm')
      .filter((node) => /^Err\(_\w*\)$/.test(field(node, 'pattern')?.text ?? ''))
      .map((node) => ({ node, body: field(node, 'value'), guarded: null, broad: true })),
  neutralNames: /^(assert(_eq|_ne)?|println)$/,
  assertion: /^assert(_eq|_ne)?!/,
  tautology: /^assert(!\((true|.* \|\| true)\)|_eq!\((?<left>[\w."]+), \k<left>\))$/,
  settings: [
    {
      files: named(String.raw`Cargo\.toml`),
      lax: /^\[(workspace\.)?lints\S*\] .*= allow\b/,
      strict: /^\[(workspace\.)?lints\S*\] .*= (deny|forbid)\b/,
    },
    { files: named(String.raw`(lib|main)\.rs`), strict: /^#!\[(deny|forbid)\(/ },
  ],
};
