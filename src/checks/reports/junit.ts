import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { messageOf } from '../../core/errors';
import type { TestCase } from '../../core/gate/check-run';
import { decodeText } from '../../system/text';
import { toolchains } from '../../toolchains/all';
import { largestReport, toTestCase, withoutPlace, type RawCase, type Report } from '../../toolchains/report';
import type { JunitReading } from '../../toolchains/runner';

interface Element {
  tag: string;
  attributes: Record<string, string | undefined>;
  children: Element[];
  text: string;
}

interface Origin extends JunitReading {
  root: string;
  /** The folder that the report's relative paths start from. */
  cwd: string;
}

const dialects = toolchains.flatMap(({ output }) => output?.junit ?? []);

const parsing = {
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: '',
  parseTagValue: false,
  processEntities: false,
};
const entities = new Map(Object.entries({ lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" }));
/** Added after a report. The parser overlooks elements left open, and any such takes this one inside it. */
const endMark = 'end-of-report';

/** Only the standard entities: a report has no reason to define its own, and those can be made to explode. */
function unescape(text: string): string {
  return text.replace(/&(?:#(x[\da-f]{1,5}|\d{1,6})|(\w+));/gi, (whole, code?: string, name?: string) =>
    code ? String.fromCodePoint(Number(`0${code}`)) : (entities.get(name ?? '') ?? whole),
  );
}

function toElements(nodes: Record<string, unknown>[]): Element[] {
  return nodes.flatMap((node) => {
    const tag = Object.keys(node).find((key) => key !== ':@') ?? '';
    if (!Array.isArray(node[tag]) || tag.startsWith('system-')) return [];
    const content = node[tag] as Record<string, unknown>[];
    const attributes = Object.entries((node[':@'] ?? {}) as Record<string, string>);
    return {
      tag,
      attributes: Object.fromEntries(attributes.map(([name, value]) => [name, unescape(value)])),
      children: toElements(content),
      text: unescape(content.map((child) => (child['#text'] as string | undefined) ?? '').join('')),
    };
  });
}

export async function readJunitFile(file: string, runner: string, origin: Origin): Promise<Report> {
  const report = { runner, narrowed: false };
  try {
    if ((await stat(file)).size > largestReport) throw new Error(`it is over ${largestReport / 2 ** 20} MB`);
    const text = decodeText(await readFile(file))?.text ?? '';
    const parser = new (await import('fast-xml-parser')).XMLParser(parsing);
    const elements = toElements(parser.parse(`${text}<${endMark}/>`) as Record<string, unknown>[]);
    const top = elements.filter(({ tag }) => /^test(suites?|run)$/.test(tag));
    if (top.length === 0) throw new Error('it is not JUnit XML');
    if (!elements.some(({ tag }) => tag === endMark)) throw new Error('it is cut off');
    return { ...report, tests: top.flatMap((element) => collect(element, [], origin, file)), flaw: null };
  } catch (error) {
    return {
      ...report,
      tests: [],
      flaw: withoutPlace(`${file} cannot be read: ${messageOf(error)}`, origin.root),
    };
  }
}

/** Counts `testcase` elements, because the totals in the headers are often wrong. */
function collect(element: Element, suites: Element[], origin: Origin, report: string): TestCase[] {
  if (element.tag !== 'testcase') {
    return element.children.flatMap((child) => collect(child, [...suites, element], origin, report));
  }
  const { name, classname, line } = element.attributes;
  const suite = suites.at(-1)?.attributes;
  // A class name of "test" is a placeholder.
  const scope = classname && classname !== 'test' ? classname : (suite?.name ?? '');
  const file = locate(element.attributes.file ?? suite?.file, scope, origin.cwd, report);
  const outcome = outcomeOf(element);
  const place = { file, line: Number(line) || lineInTrace(outcome.message, file) };
  const raw = { name: name ?? '', ...place, ...outcome };
  const restated = origin.adapt?.(raw, scope) ?? { ...raw, scope };
  return [toTestCase(restated, origin.root, restated.scope)];
}

function lineInTrace(trace: string | null | undefined, file: string | null): number | undefined {
  return trace && file !== null
    ? dialects.flatMap((dialect) => dialect.line?.(trace, file) ?? [])[0]
    : undefined;
}

function outcomeOf({ attributes, children }: Element): Pick<RawCase, 'status' | 'failure' | 'message'> {
  const state = (attributes.status ?? attributes.result ?? '').toLowerCase();
  const skip = children.find(({ tag }) => tag === 'skipped');
  const problem = children.find(({ tag }) => tag === 'failure' || tag === 'error');
  if (problem && skip?.attributes.type !== 'todo') {
    const { message: summary = '' } = problem.attributes;
    // A stack trace starts with the exception's name and that same summary.
    const repeats = summary !== '' && problem.text.split('\n', 1)[0]?.endsWith(`: ${summary}`);
    const message = [repeats ? '' : summary, problem.text].filter(Boolean).join('\n');
    const unloaded = dialects.some((dialect) => dialect.unloaded?.test(message));
    return {
      status: 'failed',
      failure: unloaded ? 'load' : problem.tag === 'error' ? 'error' : 'assertion',
      message,
    };
  }
  if (/^(fail(ed|ure)?|error)$/.test(state)) return { status: 'failed', failure: 'error', message: state };
  const skipped = skip !== undefined || /^(disabled|skip(ped)?|notrun|ignored|pending)$/.test(state);
  return { status: skipped ? 'skipped' : 'passed' };
}

/** The file that the report names, or that a class name stands for. */
function locate(named: string | undefined, scope: string, cwd: string, report: string): string | null {
  const candidates = [
    ...(named ? [path.resolve(cwd, named)] : []),
    ...(/\.\w+$/.test(scope) ? [path.resolve(cwd, scope)] : []),
    ...dialects.flatMap((dialect) => dialect.files?.(scope, { cwd, report }) ?? []),
  ];
  return candidates.find((candidate) => existsSync(candidate)) ?? null;
}
