import { stripVTControlCharacters } from 'node:util';
import { clipped } from '../../core/wording';

type Field = 'objective' | 'non_goals' | 'constraints' | 'acceptance_criteria';

export interface Outline {
  objective: string;
  non_goals: string[];
  constraints: string[];
  acceptance_criteria: string[];
}

/** Whole headings, so that "Rules engine" or "Verification emails" is not taken for one. */
const headings: Record<Field, RegExp> = {
  objective: /^(objectives?|goals?|aims?|purpose|summary|overview|tl;dr)$/,
  non_goals:
    /^(non[- ]?(goals?|objectives?)|out[- ]of[- ]scope|not in scope|(will not|won['’]t) do|exclusions?)$/,
  constraints:
    /^((\w+ )?constraints?|restrictions?|invariants?|rules|guardrails|non[- ]functional requirements)$/,
  acceptance_criteria:
    /^(acceptance( tests)?|(\w+ )?criteria|definition of done|done when|verification|test plan|(functional )?requirements|expected (behaviou?r|results?|outcomes?))$/,
};

/** "**Non-goals:** the cache" is a heading in all but name. */
const labelled = /^[*_]*(\p{Lu}[^:*_]{2,30})(?::[*_]*|[*_]+:?)(?:\s+|$)(.*)$/u;

const longestItem = 600;
const mostItems = 40;

/** What a plan's own headings say. No model is asked, and the whole plan still goes with the contract. */
export async function outlineOf(plan: string): Promise<Outline> {
  const found: Record<Field, string[]> = {
    objective: [],
    non_goals: [],
    constraints: [],
    acceptance_criteria: [],
  };
  let title: string | null = null;
  let opening: string | null = null;
  let section: { field: Field; level: number } | null = null;

  for (const { text, level, inList } of await blocksOf(plan)) {
    const label = level === null && !inList ? labelled.exec(text) : null;
    const field = fieldOf(level === null ? (label?.[1] ?? '') : text);
    if (field) {
      section = { field, level: level ?? Infinity };
      const rest = level === null ? label?.[2] : /:\s*(.+)$/.exec(text)?.[1];
      if (rest) found[field].push(rest);
    } else if (level !== null) {
      if (!section && opening === null)
        title ??= text.replace(/^(implementation )?plan\s*([:–—-]\s*|$)/i, '');
      if (section && level <= section.level) section = null;
    } else if (label && section?.level === Infinity) {
      section = null;
    } else if (!section) {
      opening ??= text;
    } else if (text !== '' && !text.endsWith(':')) {
      found[section.field].push(text);
    }
  }

  const items = (field: Field): string[] =>
    [...new Set(found[field])].slice(0, mostItems).map((item) => clipped(item, longestItem));
  const goal = items('objective').slice(0, 5).join('\n') || (opening ?? '');
  return {
    objective: [title, clipped(goal, 2 * longestItem)].filter(Boolean).join('\n') || 'Carry out the plan.',
    non_goals: items('non_goals'),
    constraints: items('constraints'),
    acceptance_criteria: items('acceptance_criteria'),
  };
}

/** Headings, paragraphs and list items, without code blocks or front matter. */
async function blocksOf(plan: string): Promise<{ text: string; level: number | null; inList: boolean }[]> {
  const { default: MarkdownIt } = await import('markdown-it');
  // A plan that was copied from a terminal or a web page has colours or no-break spaces, which hide its headings.
  const plain = stripVTControlCharacters(plan).replaceAll('\u00a0', ' ');
  const tokens = new MarkdownIt().parse(plain.replace(/^\ufeff?(---\r?\n[\s\S]*?\r?\n---\r?\n)?/, ''), {});
  return tokens.flatMap(({ type, content }, index) => {
    const opener = tokens[index - 1];
    if (type !== 'inline' || !opener) return [];
    const level = opener.type === 'heading_open' ? Number(opener.tag.slice(1)) : null;
    // Typed plans put one label on each line, which Markdown joins into a paragraph.
    return content.split(/\n(?=[*_]*\p{Lu}[^:\n]{2,30}:)/u).map((part) => ({
      text: part
        .replace(/\s+/g, ' ')
        .replace(/^\[[ xX]\] /, '')
        .trim(),
      level,
      inList: opener.level > 0,
    }));
  });
}

function fieldOf(heading: string): Field | null {
  const [words = ''] = heading
    .toLowerCase()
    .replace(/^\P{L}+/u, '')
    .split(/\s*[:(&/*_]| and /);
  return (Object.keys(headings) as Field[]).find((field) => headings[field].test(words.trim())) ?? null;
}
