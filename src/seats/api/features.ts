import { contextOverflow, type Refusal } from '../refusal';

/** What a request can do without, and how a server's error names it. The first match is given up first. */
const features = {
  tools_with_effort: /tools with reasoning.effort/i,
  responses: /responses api|\/responses\b/i,
  temperature: /temperature/i,
  max_tokens: /max_tokens/i,
  max_completion_tokens: /max_(completion|output)_tokens/i,
  encrypted_reasoning: /encrypted|\binclude\b/i,
  schema_with_tools: /^(?=.*(tool|function.call))(?=.*(json|response.?(format|mime)|grammar|structured))/is,
  effort: /effort|reasoning|think/i,
  cache_control: /cache_control/i,
  tool_choice: /tool.choice/i,
  tools: /\btools?\b|function.call/i,
  json_schema: /schema|format|structured|grammar|output_config/i,
  json_object: /json|format/i,
};
export type Feature = keyof typeof features;

export const featureNames = Object.keys(features) as Feature[];

/** The feature of the request that this error complains of, if any. */
export function refusedFeature({ status, said }: Refusal, used: ReadonlySet<Feature>): Feature | undefined {
  if (used.has('responses') && [404, 405, 501].includes(status ?? 0)) return 'responses';
  // OpenRouter answers 404 and llama.cpp 500 where others answer 400.
  const lacking = /support|requires|cannot|unknown|not implemented/i.test(said);
  const complains = status === 400 || status === 422 || (lacking && [404, 500, 501].includes(status ?? 0));
  if (!complains || contextOverflow.test(said) || isBadGeneration(said)) return undefined;
  return featureNames.find((feature) => used.has(feature) && features[feature].test(said));
}

/** Google warns that Gemini 3 can loop below its default temperature, though it accepts any. */
export function suitsZeroTemperature(model = ''): boolean {
  return !/gemini-(?![12]\b)/i.test(model);
}

/** Groq reports a model's malformed output as a bad request. That says nothing about what the server can do. */
export function isBadGeneration(said: string): boolean {
  return /failed_generation|tool_use_failed|json_validate_failed/.test(said);
}
