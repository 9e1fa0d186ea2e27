import { isUtf8 } from 'node:buffer';
import { mkdir, readFile, rm, rmdir } from 'node:fs/promises';
import path from 'node:path';
import { applyEdits, modify, parse, type JSONPath, type ParseError } from 'jsonc-parser';
import { z } from 'zod';
import skill from '../../../media/plugin/SKILL.md';
import { errorCode, InputError, messageOf } from '../../core/errors';
import { homeFolder } from '../../system/executables';
import { writeWhole } from '../../system/write-whole';
import { hookSeconds } from './agent-hosts';
import type { Launcher } from './launcher';
import type { Client } from './marketplace';

const settingsSchema = z.object({
  version: z.number().optional(),
  mcpServers: z.record(z.string(), z.unknown()).optional(),
  hooks: z.record(z.string(), z.array(z.object({ command: z.string().optional() }))).optional(),
});

/** A settings file, edited in place so that the user's entries, comments and layout stay. */
interface Settings {
  value: z.infer<typeof settingsSchema>;
  set(place: JSONPath, value: unknown): void;
  save(): Promise<void>;
}

const events = { sessionStart: 'session', stop: 'stop' } as const;
const ownHook = /panda(\.cmd)?['"]? hook cursor \w+( --review)?$/;

/** Cursor has no command for this. Both files are read before either is written. */
export async function openCursor(env: NodeJS.ProcessEnv): Promise<Client> {
  const home = path.join(homeFolder(env), '.cursor');
  const servers = await readSettings(path.join(home, 'mcp.json'));
  const hooks = await readSettings(path.join(home, 'hooks.json'));
  const skillFile = path.join(home, 'skills', 'panda', 'SKILL.md');
  const present = await readFile(skillFile, 'utf8').catch(() => null);
  const foreignSkill = present !== null && !present.includes('Written by "panda install"');

  const dropHooks = (): void => {
    for (const name of Object.keys(events)) {
      const entries = hooks.value.hooks?.[name] ?? [];
      const own = entries.flatMap(({ command = '' }, index) => (ownHook.test(command) ? [index] : []));
      if (own.length > 0 && own.length === entries.length) hooks.set(['hooks', name], undefined);
      else for (const index of own.reverse()) hooks.set(['hooks', name, index], undefined);
    }
  };
  const addHooks = ({ line }: Launcher, review = false): void => {
    if (hooks.value.version === undefined) hooks.set(['version'], 1);
    for (const [name, event] of Object.entries(events))
      hooks.set(['hooks', name, -1], {
        command: `${line} hook cursor ${event}${review && event === 'stop' ? ' --review' : ''}`,
        timeout: hookSeconds[event],
      });
  };
  return {
    async add(_folder, launcher, { hook, review }) {
      if (foreignSkill)
        throw new InputError(
          'bad_file',
          `${skillFile} is not Panda's own. Rename its folder, then try again.`,
        );
      const args = [...launcher.args, 'mcp', '--workspace', '${workspaceFolder}'];
      servers.set(['mcpServers', 'panda', 'command'], launcher.command);
      servers.set(['mcpServers', 'panda', 'args'], args);
      dropHooks();
      if (hook) addHooks(launcher, review);
      await mkdir(path.dirname(skillFile), { recursive: true });
      await writeWhole(skillFile, skill);
      await Promise.all([servers.save(), hooks.save()]);
    },
    async remove() {
      if (servers.value.mcpServers?.panda) servers.set(['mcpServers', 'panda'], undefined);
      dropHooks();
      await Promise.all([servers.save(), hooks.save()]);
      if (!foreignSkill) await rm(skillFile, { force: true });
      await rmdir(path.dirname(skillFile)).catch(() => undefined);
    },
  };
}

async function readSettings(file: string): Promise<Settings> {
  const refuse = (cause: string): never => {
    throw new InputError('bad_file', `${file} ${cause}. Fix it, then try again. Nothing was changed.`, file);
  };
  const bytes = await readFile(file).catch((error: unknown) =>
    errorCode(error) === 'ENOENT' ? Buffer.alloc(0) : refuse(`cannot be read (${messageOf(error)})`),
  );
  // It is written back as UTF-8, which would destroy the user's other characters.
  if (!isUtf8(bytes)) refuse('is not UTF-8');
  const original = new TextDecoder().decode(bytes);
  const start = original.trim() === '' ? '{}\n' : original;
  const errors: ParseError[] = [];
  const parsed = settingsSchema.safeParse(parse(start, errors, { allowTrailingComma: true }));
  if (errors.length > 0 || !parsed.success) return refuse('is not valid');

  const indent = /^[ \t]+(?=")/m.exec(start)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length };
  let text = start;
  return {
    value: parsed.data,
    set(place, value) {
      text = applyEdits(text, modify(text, place, value, { formattingOptions }));
    },
    save: async () => (text === start ? undefined : writeWhole(file, text)),
  };
}
