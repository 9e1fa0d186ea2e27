/** In order: a distilled `deepseek-r1-distill-llama` is DeepSeek's, and `claude` served by Copilot is Anthropic's. */
const families: [family: string, pattern: RegExp][] = [
  ['anthropic', /claude|\b(opus|sonnet|haiku|fable)\b/],
  ['deepseek', /deepseek/],
  ['openai', /gpt|codex|\bo\d\b/],
  ['google', /gemini|gemma/],
  ['qwen', /qwen|qwq/],
  ['mistral', /stral|mixtral/],
  ['meta', /llama/],
  ['xai', /grok/],
  ['moonshot', /kimi/],
  ['zhipu', /glm/],
  ['microsoft', /\bphi-?\d/],
];

/**
 * Who trained a model, as far as its id tells. An unlisted id is known by its first word, so two versions of one
 * model never pass as independent.
 */
export function familyOf(model: string): string | null {
  // What comes before the last slash is a host or a folder: `ollama/qwen3` is not a Llama.
  const id = model.toLowerCase().replace(/^.*[/\\]/, '');
  return families.find(([, pattern]) => pattern.test(id))?.[0] ?? /[a-z]+/.exec(id)?.[0] ?? null;
}
