// This file generates docs/reference.md: npx vitest run reference --update
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { format } from 'prettier';
import { expect, test } from 'vitest';
import { reasonRules } from '../../src/core/reasons';

const root = path.resolve(import.meta.dirname, '../..');
const schema = (name: string) =>
  JSON.parse(readFileSync(path.join(root, `media/schemas/${name}.schema.json`), 'utf8'));

function settings(parent, prefix = '') {
  return Object.entries<any>(parent.properties).flatMap(([key, setting]) => {
    const { description = '', default: usual, maximum, properties } = setting;
    if (/^(\$schema|schema_version)$/.test(key) || /version 1|^Not allowed/.test(description)) return [];
    if (properties && Object.values<any>(properties).some((inner) => inner.description))
      return settings(setting, `${prefix}${key}.`);
    const code = (value) => `\`${value}\``;
    // A nullable setting has its shape under `anyOf`, and a list under `items`.
    const shape = setting.anyOf?.[0] ?? setting.items ?? setting;
    const values = (shape.enum ?? Object.keys(shape.properties ?? {})).map(code).join(', ');
    const notes = [
      description,
      values && `(${values})`,
      usual !== undefined && `Default: ${[usual].flat().map(code).join(', ')}.`,
      maximum < Number.MAX_SAFE_INTEGER && `At most ${code(maximum)}.`,
    ];
    return [`- ${code(prefix + key)}: ${notes.filter(Boolean).join(' ')}`];
  });
}

const codes = (isWanted) =>
  Object.entries(reasonRules)
    .filter(([, { remedy }]) => isWanted(remedy))
    .map(([code, { title }]) => `- \`${code}\`: ${title}.`)
    .join('\n');

test('the reference page lists the settings and codes that the code has', async () => {
  const page = [
    '# Settings and codes',
    'Generated from the code. The editor completes these files; for others, point `$schema` at `media/schemas`.',
    '## Task and project settings',
    '`objective` and the summary are for task files only. The last four are for the project only.',
    [...new Set([...settings(schema('task')), ...settings(schema('project'))])].join('\n'),
    '## Seat settings',
    settings(schema('profile').properties.profile.properties.agents.items).join('\n'),
    '## Reason codes',
    'These go back to the writer where a contract allows it:',
    codes((remedy) => remedy !== 'user'),
    'These need you:',
    codes((remedy) => remedy === 'user'),
  ];
  await expect(await format(page.join('\n\n'), { parser: 'markdown' })).toMatchFileSnapshot(
    path.join(root, 'docs/reference.md'),
  );
});
