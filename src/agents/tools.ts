import { z } from 'zod';
import { messageOf } from '../core/errors';
import { treePath } from '../core/findings/anchors';
import { clipped, count } from '../core/wording';
import type { Tool } from '../ports/seat';
import { validate, wireSchema } from './reply';
import type { VisibleTree } from './visible-tree';

interface ToolResult {
  output: string;
  /** The files whose content it holds. */
  paths: string[];
}

const limits = { entries: 200, lines: 400, hits: 40, lineLength: 500 };

const listInput = z.object({ path: z.string().optional().describe('A folder. The root if left out.') });
const readInput = z.object({
  path: z.string(),
  line_start: z.number().optional(),
  line_end: z.number().optional(),
});
const searchInput = z.object({
  text: z.string(),
  regex: z.boolean().optional().describe('Treat the text as an extended regular expression.'),
  path: z.string().optional().describe('Search only this folder or file.'),
});

export const tools: Tool[] = [
  { name: 'list', description: 'Lists a folder of the repository.', parameters: wireSchema(listInput) },
  {
    name: 'read',
    description: `Reads up to ${limits.lines} lines of a file. Each line starts with its number and a tab.`,
    parameters: wireSchema(readInput),
  },
  {
    name: 'search',
    description: `Finds up to ${limits.hits} lines of the repository that hold the text.`,
    parameters: wireSchema(searchInput),
  },
];

/** A bad call is answered in words, so that the model can mend it. */
export async function runTool(tree: VisibleTree, name: string, input: unknown): Promise<ToolResult> {
  if (name === 'list') return withInput(listInput, input, (valid) => list(tree, valid));
  if (name === 'read') return withInput(readInput, input, (valid) => read(tree, valid));
  if (name === 'search') return withInput(searchInput, input, (valid) => search(tree, valid));
  return answer(`There is no tool "${clipped(name, 60)}". The tools are list, read and search.`);
}

function answer(output: string, paths: string[] = []): ToolResult {
  return { output, paths };
}

async function withInput<Input extends { path?: string | undefined }>(
  schema: z.ZodType<Input>,
  input: unknown,
  run: (input: Input & { path: string }) => Promise<ToolResult>,
): Promise<ToolResult> {
  const valid = validate(schema, input ?? {});
  if ('problem' in valid) return answer(`Bad input: ${valid.problem}`);
  const path = valid.value.path === '/' ? '' : treePath(valid.value.path ?? '');
  if (path === null)
    return answer("That path is outside the repository. Give it from the repository's root.");
  return run({ ...valid.value, path });
}

/** The files and folders directly inside a folder, each folder with the number of files below it. */
export function folderEntries(paths: readonly string[], folder: string): string[] {
  const prefix = folder === '' ? '' : `${folder}/`;
  const below = new Map<string, number>();
  for (const path of paths) {
    if (!path.startsWith(prefix)) continue;
    const slash = path.indexOf('/', prefix.length);
    const entry = slash < 0 ? path : path.slice(0, slash + 1);
    below.set(entry, (below.get(entry) ?? 0) + 1);
  }
  const folders = [...below].filter(([entry]) => entry.endsWith('/'));
  const files = [...below.keys()].filter((entry) => !entry.endsWith('/'));
  return [...folders.map(([entry, amount]) => `${entry} (${count(amount, 'file')})`), ...files];
}

async function list(tree: VisibleTree, { path }: { path: string }): Promise<ToolResult> {
  const entries = folderEntries(await tree.list(), path);
  if (entries.length === 0) return answer('There is no such folder, or it is empty.');
  const left = entries.length - limits.entries;
  const shown = entries.slice(0, limits.entries);
  return answer(
    [...shown, ...(left > 0 ? [`…and ${left} more. Use search to find a file.`] : [])].join('\n'),
  );
}

async function read(tree: VisibleTree, input: z.infer<typeof readInput>): Promise<ToolResult> {
  const text = await tree.read(input.path);
  if (text === null) return answer('There is no such text file. Use list or search to find it.');
  const lines = text.replace(/\r?\n$/, '').split(/\r?\n/);
  const first = Math.max(1, Math.floor(input.line_start ?? 1));
  if (first > lines.length) return answer(`The file has only ${count(lines.length, 'line')}.`);
  const wanted = Math.max(first, Math.floor(input.line_end ?? Infinity));
  const last = Math.min(wanted, lines.length, first + limits.lines - 1);
  const numbered = lines
    .slice(first - 1, last)
    .map((line, index) => `${first + index}\t${clipped(line, limits.lineLength)}`);
  return answer([`${input.path}, lines ${first}-${last} of ${lines.length}`, ...numbered].join('\n'), [
    input.path,
  ]);
}

async function search(
  tree: VisibleTree,
  { text, regex, path }: z.infer<typeof searchInput>,
): Promise<ToolResult> {
  if (text.trim() === '' || /[\n\0]/.test(text)) return answer('Give one line of text to search for.');
  try {
    const hits = await tree.search({ text, regex, limit: limits.hits, ...(path && { under: path }) });
    if (hits.length === 0) return answer('No line matches.');
    const lines = hits.map((hit) => `${hit.path}:${hit.line}: ${clipped(hit.text.trim(), 200)}`);
    if (hits.length === limits.hits) lines.push('There may be more. Narrow the search.');
    return answer(lines.join('\n'), [...new Set(hits.map((hit) => hit.path))]);
  } catch (error) {
    // A bad pattern or a slow search is no reason to lose the review.
    return answer(`The search failed: ${clipped(messageOf(error), 200)}`);
  }
}
