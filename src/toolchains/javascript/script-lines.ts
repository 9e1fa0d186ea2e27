// From the counts of a script that V8 ran to the statements of the file that it was made from.
import { readFile } from 'node:fs/promises';
import type { Profiler } from 'node:inspector';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { decode } from '@jridgewell/sourcemap-codec';
import { z } from 'zod';
import type { Statement, WatchedFile } from '../../ports/lines';
import { statementAt } from '../coverage';

export interface Script {
  file: string;
  /** As V8 got it. */
  source: string;
  functions: Profiler.FunctionCoverage[];
}

/** For each statement that a script has code for, by its line, the offsets of that code. */
export type Places = Map<number, number[]>;

const mapSchema = z.object({
  sources: z.array(z.string().nullable()),
  sourceRoot: z.string().nullish(),
  sourcesContent: z.array(z.string().nullable()).nullish(),
  mappings: z.string(),
});

/** What Vitest and Jest put before the first line, which the source map does not know of. */
const wrapper = /^('use strict';async \(.*?\)=>\{\{|\(\{"Object\.<anonymous>":function\(.*?\)\{)/;

async function mapOf({ file, source }: Script): Promise<z.infer<typeof mapSchema> | null> {
  const at = source.lastIndexOf('//# sourceMappingURL=');
  const url = /=(\S+)/.exec(source.slice(at))?.[1];
  if (at < 0 || !url) return null;
  const text = url.startsWith('data:')
    ? Buffer.from(url.slice(url.indexOf(',') + 1), 'base64').toString()
    : await readFile(path.resolve(path.dirname(file), decodeURI(url)), 'utf8').catch(() => 'null');
  return mapSchema.safeParse(JSON.parse(text)).data ?? null;
}

/** Where the file's text starts in a script that is that text, perhaps wrapped or with its types blanked out. */
function offsetIn(source: string, text: string): number | null {
  // A runner may rewrite a leading `#!`.
  const at = source.indexOf(text.slice(2)) - 2;
  if (at >= 0) return at;
  const isBlanked =
    source.length >= text.length &&
    text.split('').every((letter, index) => source[index] === letter || /[\s;)]/.test(source[index] ?? ''));
  return isBlanked ? 0 : null;
}

/** By the path of each changed file that the script was made from. Null if its origin cannot be told. */
export async function placesIn(
  script: Script,
  files: WatchedFile[],
  root: string,
): Promise<Map<string, Places> | null> {
  const fileAt = (absolute: string): WatchedFile | undefined =>
    files.find((file) => path.join(root, file.path) === absolute);
  const own = fileAt(script.file);
  const offset = own ? offsetIn(script.source, own.text) : null;
  if (own && offset !== null)
    return new Map([[own.path, new Map(own.statements.map(({ line, start }) => [line, [offset + start]]))]]);

  const map = await mapOf(script);
  if (!map) return null;
  const origins = map.sources.map((name) => {
    if (own && map.sources.length === 1) return own;
    const absolute = name?.startsWith('file:')
      ? fileURLToPath(name)
      : path.resolve(path.dirname(script.file), map.sourceRoot ?? '', name ?? '');
    return fileAt(absolute);
  });
  const squeezed = (text: string): string => text.replace(/[\r\ufeff]/g, '').trim();
  // A build of an earlier text says nothing about these lines.
  const isStale = (file: WatchedFile | undefined, index: number): boolean =>
    file !== undefined && squeezed(map.sourcesContent?.[index] ?? file.text) !== squeezed(file.text);
  if (origins.some(isStale)) return null;

  const found = new Map(origins.flatMap((file) => (file ? [[file.path, new Map() as Places] as const] : [])));
  const firsts = new Map<Statement, number>();
  const breaks = [...script.source.matchAll(/\n/g)].map(({ index }) => index + 1);
  const starts = [wrapper.exec(script.source)?.[0].length ?? 0, ...breaks];
  for (const [row, segments] of (found.size > 0 ? decode(map.mappings) : []).entries()) {
    for (const [column, origin = -1, line = 0, originalColumn = 0] of segments) {
      const file = origins[origin];
      const statement = file && statementAt(file, line + 1);
      if (!statement || (line + 1 === statement.line && originalColumn < statement.column)) continue;
      // Only its first token counts: what follows a statement is often mapped to its last.
      const position = line * 2 ** 24 + originalColumn;
      const first = firsts.get(statement) ?? Infinity;
      if (position > first) continue;
      firsts.set(statement, position);
      const places = found.get(file.path);
      const others = position === first ? (places?.get(statement.line) ?? []) : [];
      // A mapping may point at the indentation before the code.
      const at = (starts[row] ?? 0) + column;
      places?.set(statement.line, [
        ...others,
        at + Math.max(0, script.source.slice(at, at + 200).search(/\S/)),
      ]);
    }
  }
  return found;
}

/** The narrowest range around an offset has its count. */
export function ranAt({ functions }: Script, offset: number): boolean {
  let narrowest = { size: Infinity, count: 0 };
  for (const { ranges } of functions) {
    for (const { startOffset, endOffset, count } of ranges) {
      const size = endOffset - startOffset;
      if (startOffset <= offset && offset < endOffset && size <= narrowest.size) narrowest = { size, count };
    }
  }
  return narrowest.count > 0;
}
