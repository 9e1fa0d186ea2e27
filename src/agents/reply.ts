import { jsonrepair } from 'jsonrepair';
import { z } from 'zod';
import { clipped } from '../core/wording';
import type { JsonSchema } from '../ports/seat';

/** A problem is worded for the model, which is asked again. */
export type Reading<Value> = { value: Value } | { problem: string };

export interface ReplyFormat<Value> {
  /** What the seat is asked for. */
  wire: JsonSchema;
  /** What is accepted, which may be more. */
  reader: z.ZodType<Value>;
  /** Whether slips of syntax may be mended. Never for edits, whose every character matters. */
  mend: boolean;
}

export function wireSchema(schema: z.ZodType): JsonSchema {
  return z.toJSONSchema(schema, {
    override: ({ jsonSchema }) => {
      // Providers' strict modes refuse these, and the reader enforces them anyway.
      delete jsonSchema.default;
      delete jsonSchema.minLength;
    },
    target: 'openapi-3.0',
  });
}

/** Unknown fields are ignored, and null stands for an absent one. Nothing is coerced. */
export function validate<Value>(schema: z.ZodType<Value>, input: unknown): Reading<Value> {
  const result = schema.safeParse(withoutNulls(input, 0));
  if (result.success) return { value: result.data };
  const issues = result.error.issues
    .slice(0, 5)
    .map(({ path, message }) => `${path.join('.') || 'the object'}: ${clipped(message, 200)}`);
  return { problem: issues.join('; ') };
}

function withoutNulls(value: unknown, depth: number): unknown {
  if (typeof value !== 'object' || value === null || depth > 8) return value;
  if (Array.isArray(value)) return value.map((item) => withoutNulls(item, depth + 1));
  const present = Object.entries(value).filter(([, field]) => field !== null);
  return Object.fromEntries(present.map(([key, field]) => [key, withoutNulls(field, depth + 1)]));
}

/**
 * The last valid object outside reasoning text. A later attempt at a reply that is broken or cut off overrules
 * it: the model's last word may have been "revise".
 */
export function readReply<Value>(text: string, format: ReplyFormat<Value>): Reading<Value> {
  const required = (format.wire.required ?? []) as string[];
  const fields = Object.keys(format.wire.properties ?? {});
  let nearest: Reading<Value> | undefined;
  for (const found of objectsIn(text, fields, format.mend).reverse()) {
    if ('problem' in found) return found;
    const reading = validate(format.reader, found.value);
    const given = required.filter((field) => field in found.value).length;
    if ('value' in reading || given * 2 >= required.length) return reading;
    nearest ??= reading;
  }
  return (
    nearest ?? {
      problem: text.trim() === '' ? 'it was empty' : 'it was not in the format that Panda asked for (JSON)',
    }
  );
}

const landmark =
  /<(?<closing>\/?)(?<tag>think|thinking|thought|reasoning)>|\{\s*(?:\/\/.*\s*)?["'“]?(?<key>[\w$-]*)["'”]?\s*(?<colon>:|$)/gi;
/** Each open brace costs a pass over the text. */
const mostDeadEnds = 200;

function objectsIn(text: string, fields: string[], mend: boolean): Reading<object>[] {
  const scanner = new RegExp(landmark);
  let found: Reading<object>[] = [];
  let cutOff = false;
  let deadEnds = 0;
  for (let match = scanner.exec(text); match; match = scanner.exec(text)) {
    const { closing, tag, key = '', colon } = match.groups ?? {};
    if (tag !== undefined && closing) {
      // Some servers put the opening tag in the prompt, so all that came before was reasoning.
      found = [];
      cutOff = false;
    } else if (tag !== undefined) {
      const end = text.indexOf(`</${tag}>`, scanner.lastIndex);
      if (end >= 0) scanner.lastIndex = end + tag.length + 3;
      // Reasoning that never ends starts a line; anywhere else the tag is only being mentioned.
      else if (/(^|\n)\s*$/.test(text.slice(Math.max(0, match.index - 80), match.index))) break;
    } else {
      const source = balancedAt(text, match.index);
      const isReply = fields.includes(key) || colon === '';
      const value =
        source === null ? null : (parsed(source) ?? (isReply && mend && !cutOff ? mended(source) : null));
      if (value) found.push({ value });
      else if (isReply) found.push({ problem: source ? 'its JSON is malformed' : 'its JSON is cut off' });
      else if (++deadEnds > mostDeadEnds) return [{ problem: 'it held too much broken JSON' }];
      if (source !== null && (value ?? isReply)) scanner.lastIndex = match.index + source.length;
      if (source === null && isReply) {
        cutOff = true;
        if (++deadEnds > mostDeadEnds) break;
      }
    }
  }
  return found;
}

function balancedAt(text: string, start: number): string | null {
  let depth = 0;
  let inString = false;
  for (let index = start; index < text.length; index++) {
    const character = text[index];
    if (inString && character === '\\') index++;
    else if (character === '"') inString = !inString;
    else if (inString) continue;
    else if (character === '{' || character === '[') depth++;
    else if ((character === '}' || character === ']') && --depth === 0) return text.slice(start, index + 1);
  }
  return null;
}

function parsed(source: string): object | null {
  try {
    const value: unknown = JSON.parse(source);
    return Array.isArray(value) ? null : (value as object);
  } catch {
    return null;
  }
}

function mended(source: string): object | null {
  try {
    return parsed(jsonrepair(source));
  } catch {
    return null;
  }
}
