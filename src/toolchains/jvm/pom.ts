import { blank, divideBySpans, insertion, removal, replaceSpans, type Divider, type Span } from '../divider';

/** Offsets are needed to keep the rest of the file as it is, and the XML library gives none. */
interface Element extends Span {
  /** Tags from the root down; a profile's tag carries its id. */
  path: string[];
  /** Where its closing tag starts; null when it has none. */
  close: number | null;
}

function elementsOf(text: string): Element[] {
  const masked = text.replace(/<!--[^]*?-->|<!\[CDATA\[[^]*?]]>/g, blank);
  const elements: Element[] = [];
  const open: Element[] = [];
  for (const { 0: whole, 1: closing, 2: tag = '', index } of masked.matchAll(/<(\/?)([\w.:-]+)[^>]*>/g)) {
    const end = index + whole.length;
    if (closing) {
      const element = open.pop();
      if (!element) throw new Error('its XML is not well formed');
      Object.assign(element, { end, close: index });
      continue;
    }
    const id = tag === 'profile' ? ` ${/<id>(.*?)</.exec(masked.slice(end))?.[1] ?? ''}` : '';
    const element = { path: [...(open.at(-1)?.path ?? []), tag + id], start: index, end, close: null };
    elements.push(element);
    if (!whole.endsWith('/>')) open.push(element);
  }
  if (open.length > 0) throw new Error('its XML is not well formed');
  return elements;
}

const testProperty =
  /^(skip\w*Tests?|skipITs|test|it\.test|groups|excludedGroups|argLine|testFailureIgnore|(maven\.test|surefire|failsafe)\.(?!.*version$).*)$/;

function runnerElements(text: string): Element[] {
  const elements = elementsOf(text);
  const textOf = ({ start, end }: Span): string => text.slice(start, end);
  const own = elements.filter((element) => {
    const [parent, tag = ''] = element.path.slice(-2);
    if (parent === 'build') return /^test(SourceDirectory|OutputDirectory|Resources)$/.test(tag);
    if (tag === 'plugin') return /<artifactId>\s*maven-(surefire|failsafe)-plugin/.test(textOf(element));
    return parent === 'properties' && testProperty.test(tag);
  });
  // A plugin's settings can be steered through any property that they mention.
  const settings = own.map(textOf).join('');
  const mentioned = ({ path }: Element): boolean =>
    path.at(-2) === 'properties' &&
    !/version$/i.test(path.at(-1) ?? '') &&
    settings.includes(`\${${path.at(-1) ?? ''}}`);
  const found = elements.filter((element) => own.includes(element) || mentioned(element));
  return found.filter((inner) => !found.some((outer) => outer.start < inner.start && inner.end < outer.end));
}

function insertUnder(text: string, path: string[], content: string): string {
  const parent = elementsOf(text).find((element) => element.path.join('/') === path.join('/'));
  const [tag = '', id] = path.at(-1)?.split(' ') ?? [];
  const wrapped = `<${tag}>${id === undefined ? '' : `<id>${id}</id>`}${content}</${tag}>`;
  if (parent) {
    return replaceSpans(text, [
      parent.close === null ? { ...parent, text: wrapped } : insertion(parent.close, `${content}\n`),
    ]);
  }
  if (path.length <= 1) throw new Error('it has no project element');
  return insertUnder(text, path.slice(0, -1), wrapped);
}

export const pomDivider: Divider = {
  divide(text) {
    const { code, setup } = divideBySpans(text, runnerElements(text));
    const hollow = /<(plugins|build|properties)>\s*<\/\1>/g;
    return { code: code.replace(hollow, '').replace(hollow, '').replace(/>\s+</g, '><'), setup };
  },
  graft(code, setup) {
    const incoming = runnerElements(setup);
    const properties = new Set(
      incoming.filter(({ path }) => path.at(-2) === 'properties').map(({ path }) => path.join('/')),
    );
    const outgoing = [
      ...runnerElements(code),
      ...elementsOf(code).filter(({ path }) => properties.has(path.join('/'))),
    ];
    return incoming.reduce(
      (text, { path, start, end }) => insertUnder(text, path.slice(0, -1), setup.slice(start, end)),
      replaceSpans(code, outgoing.map(removal)),
    );
  },
};
