export const makefileNames = ['GNUmakefile', 'makefile', 'Makefile'];

export interface MakeEntry {
  kind: 'rule' | 'variable' | 'directive';
  /** Targets, or the variable. */
  names: string[];
  /** Prerequisites, the variable's value, or the directive. */
  value: string;
  recipe: string[];
  start: number;
  end: number;
}

const assignment = /^(?:(?:export|override)\s+)*([^\s:#=?+!]+)\s*(?::{0,3}|[?+!])=\s*([^]*)$/;
const conditional = /^\s*(ifn?eq|ifn?def|else|endif)\b/;

export function parseMakefile(text: string): MakeEntry[] {
  const entries: MakeEntry[] = [];
  for (const match of text.matchAll(/^define\s[^]*?^endef.*\n?|(?:.*\\\r?\n)*.*(?:\r?\n|$)/gm)) {
    const line = match[0].replace(/\\\r?\n/g, ' ').trimEnd();
    if (/^\s*(#|$)/.test(line)) continue;
    const span = { start: match.index, end: match.index + match[0].length, recipe: [] };
    const last = entries.findLast((entry) => !conditional.test(entry.value));
    const variable = /^define\s+(\S+).*\n([^]*)endef/.exec(line) ?? assignment.exec(line.trim());
    const rule = conditional.test(line) ? null : /^([^:#]+)::?([^;#]*)(?:;(.*))?/.exec(line);
    if (line.startsWith('\t') && last?.kind === 'rule') {
      entries.length = entries.indexOf(last) + 1;
      last.recipe.push(line.trim());
      last.end = span.end;
    } else if (variable) {
      entries.push({ ...span, kind: 'variable', names: [variable[1] ?? ''], value: variable[2] ?? '' });
    } else if (rule) {
      const [, targets = '', value = '', inline] = rule;
      entries.push({
        ...span,
        kind: 'rule',
        names: targets.trim().split(/\s+/),
        value,
        recipe: inline ? [inline] : [],
      });
    } else {
      entries.push({ ...span, kind: 'directive', names: [], value: line.trim() });
    }
  }
  return entries;
}

export function expandVariables(text: string, entries: MakeEntry[], depth = 0): string {
  return text.replace(/\$[({]([\w.-]+)[)}]/g, (_, name: string) => {
    if (name === 'MAKE') return 'make';
    const values = entries.filter((entry) => entry.kind === 'variable' && entry.names[0] === name);
    return depth > 5 ? '' : expandVariables(values.map(({ value }) => value).join(' '), entries, depth + 1);
  });
}

/** The rules that making the targets runs, and the variables that those use. No target is the default one. */
export function reachedEntries(entries: MakeEntry[], targets: string[]): MakeEntry[] {
  const first = entries.find(({ kind, names }) => kind === 'rule' && !/^[.%]/.test(names[0] ?? ''));
  const wanted = new Set(targets.length > 0 ? targets : ['.DEFAULT_GOAL', ...(first?.names ?? [])]);
  const reached = new Set<MakeEntry>();
  for (const name of wanted) {
    for (const entry of entries.filter(({ names }) => names.includes(name))) {
      reached.add(entry);
      const used = [entry.value, ...entry.recipe].join('\n').matchAll(/\$[({](?:call )?([\w.-]+)/g);
      for (const [, variable = ''] of used) wanted.add(variable);
      if (entry.kind === 'variable' && name !== '.DEFAULT_GOAL') continue;
      for (const prerequisite of expandVariables(entry.value, entries).split(/[\s|]+/))
        wanted.add(prerequisite);
    }
  }
  return entries.filter((entry) => reached.has(entry));
}
