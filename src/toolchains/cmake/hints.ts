import { named } from '../file-kinds';
import { catchClauses, patching, unwrittenWords, type HintRules } from '../hint-rules';

export const hints: HintRules = {
  patterns: [{ ...patching, line: /^# *(define +(NDEBUG|assert)|undef +assert)\b/ }],
  suppression: /\/[/*] *NOLINT|# *pragma +(GCC|clang) +diagnostic +ignored/,
  isUnwritten: (statement) => /^(throw |assert\()/.test(statement) && unwrittenWords.test(statement),
  handlers: (root) => catchClauses(root, (heading) => /\.\.\.|std::exception/.test(heading)),
  neutralNames: /^(assert|(ASSERT|EXPECT)_\w+|REQUIRE|CHECK|printf)$/,
  assertion: /^(assert\(|ASSERT_|EXPECT_|REQUIRE|CHECK)/,
  tautology: /^(assert|\w+_TRUE|REQUIRE|CHECK)\((true|1)\)$|^\w+_EQ\((?<want>[\w."]+), \k<want>\)$/,
  settings: [{ files: named(String.raw`CMakeLists\.txt`), lax: /\s-(w|Wno-error)\b/, strict: /-Werror\b/ }],
};
