// Checks the current folder's change, and asks three model families of which two must accept.
import { openPanda } from 'panda-review';

// Any server that speaks the OpenAI API and has these models, such as Ollama.
const base_url = process.argv[2] ?? 'http://127.0.0.1:11434/v1';
const agents = ['qwen3-coder', 'gpt-oss', 'devstral'].map((model) => ({
  name: model,
  backend: /** @type {const} */ ('openai'),
  model,
  base_url,
}));

const panda = await openPanda({ profile: { agents } });
const result = await panda.check({
  threshold: 2,
  privacyMode: 'full-context',
  onEvent: ({ type, label }) => type !== 'finished' && console.error(label),
});
for (const { seat, outcome, summary } of result.reviews) console.log(`${seat}: ${outcome}. ${summary}`);
console.log(result.headline);
process.exitCode = result.exit_code;
