import MarkdownIt from 'markdown-it';
import { clipped } from '../../core/wording';

type Field = 'objective' | 'non_goals' | 'constraints' | 'acceptance_criteria';

export interface Outline {
  objective: string;
  non_goals: string[];
  constraints: string[];
  acceptance_criteria: string[];
}

const headings: [Field, RegExp][] = [
  [
    'non_goals',
    /^(non[- ]?(goals?|objectives?)|out[- ]of[- ]scope|not in scope|(will not|won['’]t) do|exclusions?)\b/,
  ],
  [
    'acceptance_criteria',
    /^(acceptance|success (criteria|metrics)|definition of done|done when|criteria|verification|test plan|expected (behaviou?r|results?|outcomes?))\b/,
  ],
  [
    'constraints',
    /^(constraints?|restrictions?|invariants?|rules|guardrails|non[- ]functional requirements|compatibility)\b/,
  ],
  ['acceptance_criteria', /^(functional )?requirements?\b/],
  ['objective', /^(objectives?|goals?|aims?|purpose|summary|overview|tl;dr)\b/],
];

const longestItem = 600;
const mostItems = 40;

/** What a plan's own headings say. No model is asked, and the whole plan still goes with the contract. */
export function outlineOf(plan: string): Outline {
  const found: Record<Field, string[]> = {
    objective: [],
    non_goals: [],
    constraints: [],
    acceptance_criteria: [],
  };
  const tokens = new MarkdownIt().parse(plan.replace(/^\ufeff?(---\r?\n[\s\S]*?\r?\n---\r?\n)?/, ''), {});
  let title: string | null = null;
  let opening: string | null = null;
  let section: { field: Field; level: number } | null = null;

  for (const [index, token] of tokens.entries()) {
    const opener = tokens[index - 1];
    if (token.type !== 'inline' || !opener) continue;
    const text = token.content
      .replace(/\s+/g, ' ')
      .replace(/^\[[ xX]\] /, '')
      .trim();
    const level = opener.type === 'heading_open' ? Number(opener.tag.slice(1)) : null;
    // "**Non-goals:** the cache" is a heading in all but name.
    const label =
      level === null && opener.level === 0
        ? /^[*_]*([^:*_]{3,30})(?::[*_]*|[*_]+:?)\s*(.*)$/.exec(text)
        : null;
    const field = fieldOf(level === null ? (label?.[1] ?? '') : text);

    if (field && !(level === 1 && title === null && /\s\S+\s/.test(text))) {
      section = { field, level: level ?? Infinity };
      const rest = level === null ? label?.[2] : /:\s*(.+)$/.exec(text)?.[1];
      if (rest) found[field].push(rest);
    } else if (level !== null) {
      if (title === null && index === 1) title = text.replace(/^(implementation )?plan\s*([:–—-]\s*|$)/i, '');
      if (section && level <= section.level) section = null;
    } else if (label?.[2] === '' && section?.level === Infinity) {
      section = null;
    } else if (section) {
      if (text !== '' && !text.endsWith(':')) found[section.field].push(text);
    } else {
      opening ??= text;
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

function fieldOf(heading: string): Field | null {
  const words = heading.toLowerCase().replace(/^[^\p{L}]+/u, '');
  return headings.find(([, pattern]) => pattern.test(words))?.[0] ?? null;
}
