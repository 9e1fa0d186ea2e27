const literalPattern =
  /"((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)'|`([^`$\n]*)`|(?<![\w.])(-?\d[\d_]*(?:\.\d+)?)(?![\w.])/g;

/** The strings and numbers in a piece of code or data. */
export function literalsIn(text: string): string[] {
  return [...text.matchAll(literalPattern)]
    .map((match) => match.slice(1).find(Boolean) ?? '')
    .filter(Boolean);
}

const constantWords =
  /\b(\w+:|(return|[Tt]rue|[Ff]alse|None|null|nil|undefined|Some|Ok|to_string|to_owned|into|String::from|vec)\b)/g;

/** Whether the code works nothing out: it holds only literals, and the words that wrap them. */
export const isConstant = (code: string): boolean =>
  !/[A-Za-z]/.test(code.replace(literalPattern, '').replace(constantWords, ''));

/** A line without its strings and numbers. */
export const shapeOf = (line: string): string => line.replace(literalPattern, '').trim();
