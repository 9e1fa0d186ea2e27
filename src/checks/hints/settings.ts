// Type, lint and coverage settings that a change makes looser.
import { toolchains } from '../../toolchains/all';
import type { SettingRules, Sign } from '../../toolchains/hint-rules';

interface Setting {
  line: number;
  /** The line, led by its section and the keys that enclose it. */
  text: string;
}

const allRules = toolchains.flatMap(({ hints }) => hints?.settings ?? []);

export const settingRulesFor = (path: string): SettingRules[] =>
  allRules.filter(({ files }) => files.test(path));

/** JSON, YAML, TOML, INI and settings written as code all show what encloses a line by indenting it. */
function readSettings(text: string): Setting[] {
  let section = '';
  let outer: { depth: number; key: string }[] = [];
  return text.split('\n').flatMap((raw, index) => {
    const own = raw
      .replace(/["']|(^|\s)(#(?!!)|\/\/).*/g, '')
      .replace(/,\s*$/, '')
      .trim();
    if (own === '' || own.length > 2000) return [];
    if (/^\[[^,]+]\s*$/.test(raw)) {
      [section, outer] = [own, []];
      return [];
    }
    const depth = raw.search(/[^\s-]/);
    outer = outer.filter((each) => each.depth < depth);
    const setting = [section, ...outer.map(({ key }) => key), own].filter(Boolean).join(' ');
    outer.push({ depth, key: /^[\w@/.-]+ *[:=]/.exec(own)?.[0] ?? '' });
    return [{ line: index + 1, text: setting }];
  });
}

/** Each place where the pattern matches, with the text up to there as its key. */
function valuesAfter(pattern: RegExp | undefined, settings: Setting[]): (Setting & { key: string })[] {
  if (!pattern) return [];
  return settings.flatMap(({ line, text }) =>
    [...text.matchAll(new RegExp(pattern, 'g'))].map(({ index, 0: found }) => ({
      line,
      key: text.slice(0, index + found.length).replace(/[\d.]+/g, ''),
      text: text.slice(index + found.length),
    })),
  );
}

function loosenings(rules: SettingRules, before: Setting[], after: Setting[]): Omit<Sign, 'code'>[] {
  const old = new Set(before.map(({ text }) => text));
  const fresh = after.filter(({ text }) => !old.has(text));
  const matching = (pattern: RegExp | undefined, settings: Setting[]): Setting[] =>
    settings.filter(({ text }) => pattern?.test(text));
  const gained = (pattern: RegExp | undefined): number =>
    matching(pattern, after).length - matching(pattern, before).length;

  const moved = (pattern: RegExp | undefined, direction: number): Omit<Sign, 'code'>[] =>
    valuesAfter(pattern, fresh).flatMap(({ line, key, text }) => {
      const was = parseFloat(valuesAfter(pattern, before).find((each) => each.key === key)?.text ?? '');
      return Math.sign(parseFloat(text) - was) === direction
        ? [{ line, says: `relaxes a limit that was ${was}` }]
        : [];
    });

  const items = (settings: Setting[]): Setting[] =>
    valuesAfter(rules.exemptions, settings).flatMap(({ line, text }) =>
      (text.match(/[\w*][^\s,[\]]*/g) ?? []).map((item) => ({ line, text: item })),
    );
  const [exempt, exemptNow] = [items(before).map(({ text }) => text), items(after)];
  const grown =
    exemptNow.length > exempt.length ? exemptNow.filter(({ text }) => !exempt.includes(text)) : [];

  const lax = gained(rules.lax) > 0 ? matching(rules.lax, fresh) : [];
  const kept = new Set(after.map(({ text }) => text));
  // Settings that now come from another file have not gone.
  const isMoved = fresh.some(({ text }) => /\bextends\b/.test(text));
  const lost = lax.length === 0 && !isMoved && gained(rules.strict) < 0 ? matching(rules.strict, before) : [];
  return [
    ...lax.map(({ line }) => ({ line, says: 'turns a check off' })),
    ...lost
      .filter(({ text }) => !kept.has(text))
      .slice(0, 1)
      .map(({ line }) => ({ line, says: 'is gone, so less is checked', wasRemoved: true })),
    ...moved(rules.floor, -1),
    ...moved(rules.ceiling, 1),
    ...grown.slice(0, 1).map(({ line }) => ({ line, says: 'exempts more from a check' })),
  ];
}

export function findLoosenedSettings(path: string, before: string, after: string): Sign[] {
  const [old, now] = [readSettings(before), readSettings(after)];
  return settingRulesFor(path)
    .flatMap((rules) => loosenings(rules, old, now))
    .map((sign) => ({ ...sign, code: 'loosened_settings' }));
}
