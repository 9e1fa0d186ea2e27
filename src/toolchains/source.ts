// The one answer to what source is, and the way to read it.
import { posix } from 'node:path';
import { toolchains } from './all';
import { readMeaning, readOutline, withTree, type Outline } from './syntax';
import type { Toolchain } from './toolchain';

const byExtension = new Map(
  toolchains
    .toReversed()
    .flatMap((toolchain) => toolchain.files.source.map((ending) => [ending, toolchain] as const)),
);

export function toolchainOf(path: string): Toolchain | undefined {
  const dot = path.lastIndexOf('.');
  return dot < 0 ? undefined : byExtension.get(path.slice(dot + 1));
}

export const isSource = (path: string): boolean => toolchainOf(path) !== undefined;

/** Null where no parser reads the language. */
export async function outlineOf(path: string, text: string): Promise<Outline | null> {
  const syntax = toolchainOf(path)?.syntax;
  const grammar = syntax?.grammar(path);
  return syntax && grammar ? withTree(grammar, text, (root) => readOutline(syntax, root)) : null;
}

/** Equal for two texts that differ only in layout and, where a parser reads them, in comments. */
export async function meaningOf(path: string, text: string): Promise<string> {
  const grammar = toolchainOf(path)?.syntax?.grammar(path);
  const meaning =
    grammar && (await withTree(grammar, text, (root) => (root.hasError ? null : readMeaning(root))));
  return meaning ?? text.replace(/\s+$/gm, '');
}

/** The path by which other files name a module: without its extension, and a package by its folder. */
export function moduleOf(path: string): string {
  const toolchain = toolchainOf(path);
  if (!toolchain) return path;
  const { areFolders, entry } = toolchain.modules ?? {};
  const { dir, name } = posix.parse(path);
  return areFolders || (name === entry && dir !== '') ? posix.dirname(path) : posix.join(dir, name);
}
