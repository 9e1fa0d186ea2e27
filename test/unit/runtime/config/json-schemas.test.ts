// This file also generates media/schemas: npx vitest run json-schemas --update
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { Ajv } from 'ajv';
import { parse } from 'jsonc-parser';
import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { projectFileSchema, taskFileSchema } from '../../../../src/runtime/config/task-file';
import { profileFileSchema } from '../../../../src/runtime/profile';

const root = path.resolve(import.meta.dirname, '../../../..');
const schemas = { task: taskFileSchema, project: projectFileSchema, profile: profileFileSchema };

function generate(name: keyof typeof schemas) {
  const schema = z.toJSONSchema(schemas[name], {
    target: 'draft-7',
    io: 'input',
    override: ({ jsonSchema }) => {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.not) jsonSchema.doNotSuggest = true;
    },
  });
  // VS Code's own keywords, without which it underlines what Panda accepts.
  return { title: `Panda ${name} file`, allowComments: true, allowTrailingCommas: true, ...schema };
}

const validator = (name: keyof typeof schemas) =>
  new Ajv({ strict: false, validateFormats: false }).compile(generate(name));

test.each(['task', 'project', 'profile'] as const)(
  'the editor completes %s files from a current schema',
  async (name) => {
    const file = path.join(root, `media/schemas/${name}.schema.json`);
    const text = await format(JSON.stringify(generate(name)), {
      ...(await resolveConfig(file)),
      parser: 'json',
    });
    await expect(text).toMatchFileSnapshot(file);
  },
);

test.each([
  ['task', { objective: 'x' }, true],
  ['task', {}, false],
  ['task', { objective: 'x', objectve: 'x' }, false],
  ['task', { objective: 'x', stop_when: { max_repairs: 3 } }, false],
  ['task', { objective: 'x', schema_version: 1, max_iterations: 2, repair_commands: ['make'] }, true],
  ['project', { excluded_paths: ['secrets/'], branch: true }, true],
  ['project', { auto_repair: { backend: 'codex' } }, false],
  ['profile', { schema_version: 1, profile: { agents: [{ name: 'a', backend: 'codex' }] } }, true],
] as const)('the editor and Panda agree on the %s file %j', (name, value, valid) => {
  expect(validator(name)(value)).toBe(valid);
  expect(schemas[name].safeParse(value).success).toBe(valid);
});

test('the examples in the manual are valid', () => {
  const manual = ['repair', 'projects']
    .map((page) => readFileSync(path.join(root, `docs/${page}.md`), 'utf8'))
    .join('');
  const examples = [...manual.matchAll(/```jsonc\r?\n\/\/ (\S+)\r?\n([^`]*)```/g)];
  expect(examples.map(([, name]) => name)).toEqual(['panda-task.json', '.panda/config.json']);
  expect(taskFileSchema.safeParse(parse(examples[0][2])).error).toBeUndefined();
  expect(projectFileSchema.safeParse(parse(examples[1][2])).error).toBeUndefined();
});
