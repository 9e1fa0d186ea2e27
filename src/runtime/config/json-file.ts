import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import type { z } from 'zod';
import { InputError } from '../../core/errors';
import { count } from '../../core/wording';
import { decodeText } from '../../system/text';
import { encodingOf } from '../../system/text-encoding';
import { describeIssue, keyPath, leafIssues } from './schema-issues';

interface Problem {
  offset: number;
  message: string;
}

const shownProblems = 5;
const deepest = 100;

/**
 * Reads a settings file as people and their editors save it: with a BOM, in UTF-16, with CRLF, comments or
 * trailing commas. Each error gives the file's `name`, the line, the key and the remedy.
 */
export function parseJsonFile<Schema extends z.ZodType>(
  bytes: Uint8Array | string,
  name: string,
  schema: Schema,
): z.output<Schema> {
  const text = textOf(bytes, name);
  const refuse = (problems: Problem[]): InputError => refusal(name, text, problems);

  const tooDeep = firstTooDeep(text);
  if (tooDeep) throw refuse([tooDeep]);

  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  // Later syntax errors are echoes of the first.
  if (errors[0]) throw refuse([syntaxProblem(text, errors[0])]);
  if (!root)
    throw new InputError('bad_file', `${name} is empty. Write a JSON object in it, such as {}.`, name);

  const repeated = repeatedKeys(root, []);
  if (repeated.length > 0) throw refuse(repeated);

  const result = schema.safeParse(getNodeValue(root), { error: describeIssue });
  if (result.success) return result.data;
  throw refuse(
    leafIssues(result.error.issues).map(({ path, message }) => ({
      offset: offsetOf(root, path),
      message: `${path.length > 0 ? `"${keyPath(path)}"` : 'The file'} ${message}`,
    })),
  );
}

function textOf(bytes: Uint8Array | string, name: string): string {
  if (typeof bytes === 'string') return bytes.replace(/^\ufeff/, '');
  const decoded = decodeText(bytes);
  const encoding = decoded && encodingOf(decoded);
  if (!encoding)
    throw new InputError('bad_file', `${name} is not a text file. Save it as JSON in UTF-8.`, name);
  // The code page is unknown, and a guess would silently change a path or a command.
  if (encoding === 'latin1') {
    const offset = decoded.text.search(/[\u0080-\uffff]/);
    throw refusal(name, decoded.text, [{ offset, message: 'This is not UTF-8. Save the file as UTF-8.' }]);
  }
  return decoded.text;
}

/** The parser calls itself for each level, and the scanner does not. */
function firstTooDeep(text: string): Problem | null {
  const scanner = createScanner(text, true);
  for (let depth = 0; scanner.getPosition() < text.length;) {
    scanner.scan();
    const offset = scanner.getTokenOffset();
    depth += Number('[{'.includes(text[offset] ?? ' ')) - Number(']}'.includes(text[offset] ?? ' '));
    if (depth > deepest)
      return {
        offset,
        message: `Brackets are nested more than ${deepest} deep, which is the limit. No setting needs that many.`,
      };
  }
  return null;
}

function refusal(name: string, text: string, problems: Problem[]): InputError {
  const lines = problems
    .toSorted((a, b) => a.offset - b.offset)
    .slice(0, shownProblems)
    .map(({ offset, message }) => {
      const line = text.slice(0, offset).split(/\r\n|\r|\n/).length;
      return `${name}, line ${line}: ${message}`;
    });
  if (problems.length > shownProblems)
    lines.push(`And ${count(problems.length - shownProblems, 'more problem')}.`);
  return new InputError('bad_file', lines.join('\n'), name);
}

const syntaxRemedies: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  CommaExpected: 'A comma is missing before this.',
  ColonExpected: 'A colon is missing after the key.',
  ValueExpected: 'A value is missing here.',
  PropertyNameExpected: 'A key in double quotes is missing here.',
  CloseBraceExpected: 'A closing } is missing.',
  CloseBracketExpected: 'A closing ] is missing.',
  EndOfFileExpected: 'The object has already ended. Remove what follows it, or an earlier }.',
  UnexpectedEndOfString: 'A string is not closed. End it with " on the same line; write a line break as \\n.',
  UnexpectedEndOfComment: 'A comment is not closed. End it with */.',
  InvalidEscapeCharacter: 'A backslash must be doubled (\\\\). In paths, use forward slashes.',
  InvalidUnicode: 'A backslash must be doubled (\\\\). In paths, use forward slashes.',
  InvalidCharacter: 'A string holds a control character. Write a tab as \\t.',
};

function syntaxProblem(text: string, { error, offset }: ParseError): Problem {
  const first = text.charAt(offset);
  if (/[‘’“”„']/.test(first))
    return { offset, message: `Replace ${first} with a straight double quote (").` };
  if (/[\u00a0\u2000-\u200b\u3000\ufeff]/.test(first)) {
    return { offset, message: 'This line holds an invisible or non-breaking space. Use plain spaces.' };
  }
  if (first === '`') return { offset, message: 'Remove the Markdown fence (```) around the JSON.' };
  if (first === '#') return { offset, message: 'Start a comment with //, not with #.' };
  return {
    offset,
    message:
      syntaxRemedies[printParseErrorCode(error)] ??
      'This is not JSON. Put keys and text in double quotes; write true, false and null in lower case.',
  };
}

/** JSON parsers keep the last of two values, so the reader and Panda could each see another limit. */
function repeatedKeys(node: Node, path: PropertyKey[]): Problem[] {
  const children = node.children ?? [];
  if (node.type === 'array') return children.flatMap((child, index) => repeatedKeys(child, [...path, index]));
  const seen = new Set<string>();
  return children.flatMap((property) => {
    const [keyNode, value] = property.children ?? [];
    const key = String(keyNode?.value);
    const here = [...path, key];
    if (seen.has(key)) {
      return [{ offset: property.offset, message: `"${keyPath(here)}" is given twice. Keep one of them.` }];
    }
    seen.add(key);
    return value ? repeatedKeys(value, here) : [];
  });
}

/** Where the key stands; for a missing key, the object that lacks it. */
function offsetOf(root: Node, path: PropertyKey[]): number {
  const node = findNodeAtLocation(
    root,
    path.map((key) => (typeof key === 'number' ? key : String(key))),
  );
  if (node) return node.parent?.type === 'property' ? node.parent.offset : node.offset;
  return offsetOf(root, path.slice(0, -1));
}
