import { anthropicPreset, presets } from './presets';
import type { SeatSettings } from './settings';

/** Variables that hold a model provider's key, whether or not a seat names them. */
export const knownKeyVariables: readonly string[] = [
  ...[...Object.values(presets), anthropicPreset].flatMap(({ keyVariable }) => keyVariable ?? []),
  'ANTHROPIC_AUTH_TOKEN',
  'CLAUDE_CODE_OAUTH_TOKEN',
  'CODEX_API_KEY',
  'OPENCODE_API_KEY',
  'OPENAI_ADMIN_KEY',
  'AZURE_OPENAI_API_KEY',
  'GOOGLE_GENERATIVE_AI_API_KEY',
  'DEEPSEEK_API_KEY',
  'MISTRAL_API_KEY',
  'XAI_API_KEY',
];

export interface KeySources {
  env: NodeJS.ProcessEnv;
  /** A key from the editor's secret storage, by seat name. */
  secret?: (seat: string) => Promise<string | undefined>;
  /** The variables that hold the profile's keys. A program that is a seat sees none but its own. */
  keyVariables?: readonly string[];
}

/** The key stored for this seat, else the one in the variable. */
export async function readKey(
  { name }: Pick<SeatSettings, 'name'>,
  variable: string | null | undefined,
  { env, secret }: KeySources,
): Promise<string | null> {
  const candidates = [await secret?.(name), variable ? env[variable] : undefined];
  return candidates.map((key) => key?.trim()).find(Boolean) ?? null;
}

export function withoutKeys(env: NodeJS.ProcessEnv, variables: readonly string[]): NodeJS.ProcessEnv {
  // Names are compared in upper case because Windows ignores it.
  const withheld = new Set(variables.map((name) => name.toUpperCase()));
  return Object.fromEntries(Object.entries(env).filter(([name]) => !withheld.has(name.toUpperCase())));
}

/** Inside a git hook these point at the user's repository, and a seat must see only its copy. */
const repositoryVariables = [
  'DIR',
  'WORK_TREE',
  'INDEX_FILE',
  'COMMON_DIR',
  'OBJECT_DIRECTORY',
  'PREFIX',
].map((name) => `GIT_${name}`);

/** For a program that is a seat. PANDA_SEAT tells Panda's own hooks and tools that they run inside one. */
export function seatEnvironment(
  { env, keyVariables = [] }: KeySources,
  kept: string[] = [],
): NodeJS.ProcessEnv {
  const keys = [...knownKeyVariables, ...keyVariables].filter((name) => !kept.includes(name));
  return { ...withoutKeys(env, [...keys, ...repositoryVariables]), PANDA_SEAT: '1' };
}
