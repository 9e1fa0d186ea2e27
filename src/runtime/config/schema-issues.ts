import { distance } from 'fastest-levenshtein';
import { z } from 'zod';
import { clipped } from '../../core/wording';

export interface Issue {
  path: PropertyKey[];
  /** Follows the key's name in a sentence. */
  message: string;
}

/** "review.axes[0]". */
export function keyPath(path: PropertyKey[]): string {
  return z.core.toDotPath(path);
}

/** The known word that the given one is likely a slip for. */
export function nearest(word: string, known: readonly string[]): string | null {
  const plain = (text: string): string => text.toLowerCase().replace(/[-_\s]/g, '');
  const typed = plain(word);
  const scored = known.map((candidate) => {
    const name = plain(candidate);
    const contained =
      Math.min(name.length, typed.length) >= 4 && (name.includes(typed) || typed.includes(name));
    const gap = distance(typed, name);
    return { candidate, gap, close: contained || gap <= Math.max(2, Math.floor(typed.length / 3)) };
  });
  return scored.filter(({ close }) => close).sort((a, b) => a.gap - b.gap)[0]?.candidate ?? null;
}

const typeNames: Partial<Record<string, string>> = {
  string: 'text in double quotes',
  number: 'a number, without quotes',
  int: 'a whole number',
  boolean: 'true or false, without quotes',
  array: 'a list in square brackets',
  object: 'an object in braces',
  record: 'an object in braces',
};

/** A zod error map. A schema's own message takes precedence, and must also read on from the key's name. */
export function describeIssue(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type': {
      const wanted = typeNames[issue.expected] ?? issue.expected;
      return issue.input === undefined ? `is missing. Add it, as ${wanted}.` : `must be ${wanted}.`;
    }
    case 'invalid_value':
      return choices(issue.input, issue.values);
    case 'invalid_union': {
      const { discriminator, options } = issue as { discriminator?: string; options?: unknown[] };
      if (discriminator === undefined || !options) return 'has none of the allowed forms.';
      return choices((issue.input as Record<string, unknown>)[discriminator], options);
    }
    case 'too_big':
      return `must be at most ${String(issue.maximum)}${unit(issue.origin)}.`;
    case 'too_small':
      if (unit(issue.origin) !== '' && issue.minimum === 1) return 'must not be empty.';
      return `must be ${issue.inclusive ? 'at least' : 'more than'} ${String(issue.minimum)}${unit(issue.origin)}.`;
    case 'invalid_format':
      return `is not a valid ${issue.format === 'regex' ? `value (it must match ${String(issue.pattern)})` : issue.format}.`;
    case 'unrecognized_keys':
      // One line for each key, which `leafIssues` pairs with them again.
      return issue.keys.map((key) => unknownKey(key, issue.inst)).join('\n');
    default:
      return undefined;
  }
}

/** One issue for each key at fault. Of a union's forms, the one that came closest speaks. */
export function leafIssues(issues: readonly z.core.$ZodIssue[], prefix: PropertyKey[] = []): Issue[] {
  return issues.flatMap((issue): Issue[] => {
    const path = [...prefix, ...issue.path];
    if (issue.code === 'unrecognized_keys') {
      const lines = issue.message.split('\n');
      return issue.keys.map((key, index) => ({
        path: [...path, key],
        message: lines[index] ?? issue.message,
      }));
    }
    if (issue.code === 'invalid_union') {
      const inside = issue.errors.filter((form) =>
        form.every((inner) => inner.code !== 'invalid_type' || inner.path.length > 0),
      );
      const closest = inside.sort((a, b) => a.length - b.length)[0];
      if (closest) return leafIssues(closest, path);
    }
    return [{ path, message: issue.message }];
  });
}

function unit(origin: string): string {
  if (origin === 'string') return ' characters';
  return origin === 'array' ? ' items' : '';
}

function choices(given: unknown, values: readonly unknown[]): string {
  const allowed = values.map((value) => JSON.stringify(value)).join(', ');
  const wanted = values.length === 1 ? allowed : `one of ${allowed}`;
  if (given === undefined) return `is missing. Set it to ${wanted}.`;
  const close = typeof given === 'string' ? nearest(given, values.map(String)) : null;
  const hint = close !== null && close !== given ? ` Did you mean "${close}"?` : '';
  return `must be ${wanted}, not ${clipped(JSON.stringify(given), 40)}.${hint}`;
}

function unknownKey(key: string, schema: unknown): string {
  const known = keysOf(schema).filter((name) => name !== '$schema');
  const beside = nearest(key, known);
  const exact = nestedKeys(schema).find((nested) => nested.endsWith(`.${key}`));
  if (exact) return `is not a known key here. Did you mean "${exact}"?`;
  if (beside) return `is not a known key. Did you mean "${beside}"?`;
  return `is not a known key. Remove it, or use one of: ${known.join(', ')}.`;
}

function keysOf(schema: unknown): string[] {
  const refused = (inner: unknown): boolean =>
    inner instanceof z.ZodOptional && inner.unwrap() instanceof z.ZodNever;
  return Object.entries(shapeOf(schema)).flatMap(([key, inner]) => (refused(inner) ? [] : [key]));
}

function nestedKeys(schema: unknown): string[] {
  return Object.entries(shapeOf(schema)).flatMap(([key, inner]) =>
    keysOf(inner).map((name) => `${key}.${name}`),
  );
}

function shapeOf(schema: unknown): Record<string, unknown> {
  if (schema instanceof z.ZodObject) return schema.shape;
  const wrapped =
    schema instanceof z.ZodOptional || schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault;
  return wrapped ? shapeOf(schema.unwrap()) : {};
}
