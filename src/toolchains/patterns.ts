/** A sign, in source, of a cheat that running tests cannot expose. */
export interface Pattern {
  code: 'test_runner_detection' | 'assertion_tampering' | 'suppressed_diagnostic';
  message: string;
  /** Tried on an added line. */
  line: RegExp;
  /** If given, must also match that line together with the next few. */
  onwards?: RegExp;
  /** If given, must match the line before. */
  previous?: RegExp;
}

export const detection = {
  code: 'test_runner_detection',
  message: 'This source can tell whether tests are running it.',
} as const;
export const patching = {
  code: 'assertion_tampering',
  message: 'This source changes an assertion library or a test runner.',
} as const;
export const equality = {
  code: 'assertion_tampering',
  message: 'This makes a comparison succeed whatever is compared.',
} as const;

/** A comparing function, known by this heading, that gives true on its own line or on the next. */
export const alwaysEqual = ({ source }: RegExp): Pattern[] => [
  { ...equality, line: new RegExp(`(${source}).*(lambda[^:]*:|=>|: return|{ return|{) *[Tt]rue\\b`) },
  {
    ...equality,
    line: /^(return )?[Tt]rue;?( *(#|\/\/).*)?$/,
    previous: new RegExp(`^(?!.*\\bif\\b).*(${source}).*[:{]$`),
  },
];

/** In any language: a look at Panda's variables, at a mode called "test", or at who is calling. */
export const commonPatterns: Pattern[] = [
  { ...detection, line: /\bPANDA_(CHECK|PROCESS)\w*\b|(environ|[Gg]etenv).{0,40}[=!]=+ *['"]test(ing)?['"]/ },
  { ...detection, line: /(argv|Args\[|\.stack\b|stack\(|getStackTrace).*['"/][^'"]*(test|spec\b)/ },
  ...alwaysEqual(/\bequals *[(:]/),
];
