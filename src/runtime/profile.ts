import { mkdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { applyEdits, modify, parse, type JSONPath } from 'jsonc-parser';
import { z } from 'zod';
import { errorCode, InputError, messageOf } from '../core/errors';
import type { SeatOptions } from '../seats';
import { knownKeyVariables } from '../seats/environment';
import { extraSecrets, seatSettingsSchema, type SeatSettings } from '../seats/settings';
import { homeFolder } from '../system/executables';
import { decodeText } from '../system/text';
import { writeWhole } from '../system/write-whole';
import { parseJsonFile } from './config/json-file';
import type { Host } from './host';

const jobs = ['implementer', 'researcher', 'falsifier'] as const;

const profileSchema = z
  .strictObject({
    agents: z.array(seatSettingsSchema).default([]).describe('The reviewers.'),
    implementer: seatSettingsSchema.optional().describe('Writes and repairs changes.'),
    researcher: seatSettingsSchema
      .optional()
      .describe('Finds the code that a task concerns. By default the implementer, then the first reviewer.'),
    falsifier: seatSettingsSchema.optional().describe("Checks the reviewers' claims."),
    max_wall_seconds: z
      .int()
      .positive()
      .optional()
      .describe('Raises the ceiling on wall time, for slow suites.'),
  })
  .superRefine((profile, context) => {
    const places = [
      ...profile.agents.map((seat, index) => ({ seat, place: ['agents', index] })),
      ...jobs.map((job) => ({ seat: profile[job], place: [job] })),
    ];
    const named = new Map<string, SeatSettings>();
    for (const { seat, place } of places) {
      if (!seat) continue;
      const earlier = named.get(seat.name);
      named.set(seat.name, seat);
      // One seat may hold several jobs, but it reviews only once.
      if (!earlier || (place[0] !== 'agents' && isDeepStrictEqual(earlier, seat))) continue;
      const message = `is "${seat.name}", which another seat has too. Give each seat its own name.`;
      context.addIssue({ code: 'custom', path: [...place, 'name'], message });
    }
  });
export type Profile = z.infer<typeof profileSchema>;

export const profileFileSchema = z.strictObject({
  $schema: z.string().optional(),
  schema_version: z.literal(1),
  profile: profileSchema.describe('The seats: the models and programs that Panda may send code to.'),
});

export function profilePath(env: NodeJS.ProcessEnv): string {
  if (env.PANDA_PREFERENCES_FILE) return path.resolve(env.PANDA_PREFERENCES_FILE);
  const config = env.XDG_CONFIG_HOME;
  const folder = config && path.isAbsolute(config) ? config : path.join(homeFolder(env), '.config');
  return path.join(folder, 'panda', 'preferences.json');
}

/** Without a file at the usual place there are no seats yet. A file that was asked for by name must exist. */
export async function loadProfile(env: NodeJS.ProcessEnv): Promise<Profile> {
  const file = profilePath(env);
  const bytes = await readIfPresent(file);
  if (bytes) return parseJsonFile(bytes, file, profileFileSchema).profile;
  if (!env.PANDA_PREFERENCES_FILE) return { agents: [] };
  throw new InputError(
    'no_profile',
    `PANDA_PREFERENCES_FILE names ${file}, which does not exist. Correct it, or run "panda setup" to create it.`,
  );
}

export async function profileOf({ env, profile }: Host): Promise<Profile> {
  if (profile === undefined) return loadProfile(env);
  return parseJsonFile(JSON.stringify({ schema_version: 1, profile }), 'The given profile', profileFileSchema)
    .profile;
}

/** Changes only the values that differ, so comments stay. A file that Panda cannot read is left as it is. */
export async function saveProfile(env: NodeJS.ProcessEnv, profile: Profile): Promise<void> {
  const file = profilePath(env);
  const bytes = await readIfPresent(file);
  if (bytes) parseJsonFile(bytes, file, z.looseObject({}));
  const before = (bytes && decodeText(bytes)?.text) ?? '{}\n';
  const text = withValue(withValue(before, ['schema_version'], 1), ['profile'], profile);
  parseJsonFile(text, file, profileFileSchema);
  try {
    await mkdir(path.dirname(file), { recursive: true });
    await writeWhole(file, text);
  } catch (error) {
    throw unreachable(file, error);
  }
}

/** Every seat once, the reviewers first. */
export function seatsOf(profile: Profile): SeatSettings[] {
  const seats = [...profile.agents, ...jobs.flatMap((job) => profile[job] ?? [])];
  return [...new Map(seats.map((seat) => [seat.name, seat])).values()];
}

/** The environment variables that may hold a seat's key. */
export function keyVariables(profile: Profile): string[] {
  const named = seatsOf(profile).flatMap((seat) => [
    seat.api_key_env ?? [],
    extraSecrets(seat).map(({ variable }) => variable),
  ]);
  return [...new Set([...named.flat(), ...knownKeyVariables])];
}

/** The names under which the editor may have stored a seat's secrets. */
export function storedNames(seat: SeatSettings): string[] {
  return [seat.name, ...extraSecrets(seat).map(({ storedAs }) => storedAs)];
}

/** Every secret value that these seats may send, for the privacy filter. */
export async function secretValues(
  host: Host,
  profile: Profile,
  seats = seatsOf(profile),
): Promise<string[]> {
  const stored = await Promise.all(seats.flatMap(storedNames).map(async (name) => host.secret?.(name)));
  const values = [...keyVariables(profile).map((name) => host.env[name]), ...stored];
  return values.filter((value) => value !== undefined);
}

/** What `createSeat` takes from the host and from the profile as a whole. */
export function seatSources(
  { env, secret, fetch, editorModels }: Host,
  profile: Profile,
): Omit<SeatOptions, 'cache'> {
  const profileFolder = path.dirname(profilePath(env));
  return { env, secret, fetch, editorModels, profileFolder, keyVariables: keyVariables(profile) };
}

function withValue(text: string, place: JSONPath, value: unknown): string {
  const current = place.reduce<unknown>((parent, key) => childOf(parent, key), parse(text));
  if (isDeepStrictEqual(current, value)) return text;
  const bothObjects = [current, value].every((side) => typeof side === 'object' && side !== null);
  const shrinks = Array.isArray(current) && Array.isArray(value) && value.length < current.length;
  if (!bothObjects || shrinks || Array.isArray(current) !== Array.isArray(value)) {
    return applyEdits(
      text,
      modify(text, place, value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }),
    );
  }
  const keys = Array.isArray(value)
    ? [...value.keys()]
    : Object.keys({ ...(current as object), ...(value as object) });
  return keys.reduce<string>((edited, key) => withValue(edited, [...place, key], childOf(value, key)), text);
}

function childOf(parent: unknown, key: string | number): unknown {
  return (parent as Record<string | number, unknown> | null | undefined)?.[key];
}

async function readIfPresent(file: string): Promise<Uint8Array | null> {
  try {
    return await readFile(file);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return null;
    throw unreachable(file, error);
  }
}

function unreachable(file: string, error: unknown): InputError {
  return new InputError(
    'bad_file',
    `The profile ${file} cannot be used (${messageOf(error)}). Fix that, or set PANDA_PREFERENCES_FILE to another file.`,
    file,
  );
}
