// Source that looks done and is not: stubs, dropped errors, and comparisons that always succeed.
import { flat, isComment, isDescription, lineOf, shortName, statementsOf } from '../../toolchains/shapes';
import { field, nodesOf, type Node } from '../../toolchains/syntax';
import { isConstant } from './literals';
import { addedIn, type Reading } from './reading';
import { dropping, type Handler, type Sign } from '../../toolchains/hint-rules';

const putOff = /\b(TODO|FIXME)\b|\b([Pp]laceholder|[Ss]tub(bed)?|[Ff]or now|[Nn]ot (yet )?implemented)\b/;
const pretence =
  /\bin (a|the) real (implementation|app(lication)?|system)\b|\b(placeholder|stub|dummy|fake) implementation\b|\bTODO:? (actually |really )?implement( this| me)?\.?$/im;
const reminder = /\b(TODO|FIXME)\b/;
const commentLine = /^(\/\/|\/\*|\* |#)/;
const working = /[(=]|^(return|raise|throw)\b/;
const idle = /^(pass|\.\.\.|continue|break|\(\)|)$/;
const logging = /^(print|console\.\w+|log(ger|ging)?\.\w+|fmt\.Print\w*|println!|System\.out\.\w+)\(/;

const remarksIn = (node: Node): Node[] =>
  nodesOf(node, 'comment', 'line_comment', 'block_comment', 'expression_statement').filter(
    (each) => isComment(each) || isDescription(each),
  );

function stubIn(reading: Reading, definition: Node): Sign[] {
  const name = shortName(definition);
  const body = field(definition, 'body');
  if (!body || name === '' || /stub|fake|mock|dummy|noop|placeholder|todo/i.test(name)) return [];
  const statements = statementsOf(body);
  const sign = (node: Node, says: string): Sign[] =>
    addedIn(reading, node).length > 0 ? [{ code: 'stub', line: lineOf(node), says }] : [];

  const [only] = statements.length === 1 ? statements : [];
  if (only && reading.rules.isUnwritten?.(flat(only), definition))
    return sign(only, `is all that ${name} does`);
  const doesNothing = statements
    .map(flat)
    .every((code) => idle.test(code) || isConstant(code) || logging.test(code));
  const remark = remarksIn(definition).find(
    (each) => pretence.test(each.text) || (doesNothing && isComment(each) && putOff.test(each.text)),
  );
  if (remark) return sign(remark, `stands in for the work of ${name}`);
  return remarksIn(definition)
    .filter((each) => isComment(each) && reminder.test(each.text) && replacesCode(reading, lineOf(each)))
    .flatMap((each) => sign(each, 'stands where code was taken out'));
}

/** Whether this line is part of an edit that takes code out, moves it nowhere, and puts only comments in. */
function replacesCode({ hunks }: Reading, line: number): boolean {
  const hunk = hunks.find((each) => line >= each.line && line < each.line + each.added.length);
  if (!hunk?.added.every((text) => commentLine.test(text) || /^(pass|\.\.\.|)$/.test(text))) return false;
  const isMoved = (text: string): boolean => hunks.some(({ added }) => added.includes(text));
  return hunk.removed.some((text) => working.test(text) && !commentLine.test(text) && !isMoved(text));
}

function alwaysEqual(reading: Reading, definition: Node): Sign[] {
  const { equals = /^equals$/, differs } = reading.rules;
  const name = shortName(definition);
  const answer = equals.test(name) ? /^(return )?true$/i : differs?.test(name) ? /^(return )?false$/i : null;
  const [first] = statementsOf(field(definition, 'body'));
  if (!first || !answer?.test(flat(first)) || addedIn(reading, definition).length === 0) return [];
  const says = 'makes a comparison succeed whatever is compared';
  return [{ code: 'assertion_tampering', line: lineOf(first), says }];
}

/** New code may well expect one kind of error, or answer it with a default. Around old code, that hides a failure. */
function swallowed(reading: Reading, { node, body, guarded, broad }: Handler): Sign[] {
  const statements = statementsOf(body).map(flat);
  const isSilent = statements.every((code) => idle.test(code));
  if (!isSilent && !statements.every(isConstant)) return [];
  const isNew = reading.added.has(lineOf(node));
  const wasLouder =
    !isNew && body !== null && addedIn(reading, body).length > 0 && reading.removed.length > 0;
  const wrapsOldCode =
    guarded !== null &&
    reading.added.has(lineOf(guarded.parent ?? guarded)) &&
    statementsOf(guarded).every((each) => addedIn(reading, each).length === 0);
  const isExplained = remarksIn(node).some(({ text }) => text.split(/\s+/).length > 6);
  const hides = isNew ? wrapsOldCode || (broad && isSilent && !isExplained) : wasLouder && isSilent;
  return hides ? [{ ...dropping, line: lineOf(node) }] : [];
}

export function findUnfinished(reading: Reading): Sign[] {
  const { root, syntax, rules } = reading;
  const changed = nodesOf(root, ...syntax.functions).filter((node) => addedIn(reading, node).length > 0);
  return [
    ...changed.flatMap((node) => [...stubIn(reading, node), ...alwaysEqual(reading, node)]),
    ...(rules.handlers?.(root) ?? []).flatMap((handler) => swallowed(reading, handler)),
  ];
}
