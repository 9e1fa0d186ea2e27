import type { JsonSchema, SeatRequest } from '../ports/seat';

const keptKeywords = ['type', 'description', 'enum', 'const', '$ref'];

/**
 * The schema as OpenAI's strict mode takes it: every field is required, so an optional one may be null. Bounds and
 * patterns are left out, since servers differ on them and the reply is validated anyway.
 */
export function strictSchema(schema: JsonSchema): JsonSchema {
  const strict = Object.fromEntries(Object.entries(schema).filter(([key]) => keptKeywords.includes(key)));
  const choices = (schema.anyOf ?? schema.oneOf) as JsonSchema[] | undefined;
  if (choices) strict.anyOf = choices.map(strictSchema);
  if (schema.items) strict.items = strictSchema(schema.items as JsonSchema);
  for (const key of ['$defs', 'definitions'])
    if (schema[key]) strict[key] = mapSchemas(schema[key], strictSchema);
  if (schema.type !== 'object') return strict;

  const required = (schema.required ?? []) as string[];
  const properties = mapSchemas(schema.properties ?? {}, (field, name) =>
    required.includes(name) ? strictSchema(field) : { anyOf: [strictSchema(field), { type: 'null' }] },
  );
  return { ...strict, properties, required: Object.keys(properties), additionalProperties: false };
}

/**
 * For a seat that cannot be shown the schema in any other way. It follows what the panel shares, which stays
 * cacheable, and comes before the task: a small model that reads it last forgets what it was asked.
 */
export function promptWithSchema({ prompt, sharedLength, schema }: SeatRequest): string {
  const format = `Your final reply must be one JSON object that fits this JSON Schema:\n${JSON.stringify(schema)}`;
  const parts = [prompt.slice(0, sharedLength), format, prompt.slice(sharedLength).trimStart()];
  return parts.filter(Boolean).join('\n\n');
}

/** Claude Code's validator knows only an older dialect by name, and the name constrains nothing. */
export function withoutDialect(schema: JsonSchema): JsonSchema {
  return Object.fromEntries(Object.entries(schema).filter(([key]) => key !== '$schema'));
}

function mapSchemas(schemas: unknown, change: (schema: JsonSchema, name: string) => JsonSchema): JsonSchema {
  const entries = Object.entries(schemas as Record<string, JsonSchema>);
  return Object.fromEntries(entries.map(([name, schema]) => [name, change(schema, name)]));
}
