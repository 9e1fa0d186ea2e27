import { z } from 'zod';

export const presetSchema = z.enum([
  'openai',
  'groq',
  'openrouter',
  'gemini',
  'ollama',
  'lmstudio',
  'llamacpp',
]);
export type PresetName = z.infer<typeof presetSchema>;

interface Preset {
  label: string;
  baseUrl: string;
  /** Null for a server on the user's own machine, which needs no key. */
  keyVariable: string | null;
  /** What set-up proposes. Without one, the user picks from the server's list. */
  model?: string;
}

/** Well-known servers for the `openai` seat. */
export const presets: Record<PresetName, Preset> = {
  openai: {
    label: 'OpenAI',
    baseUrl: 'https://api.openai.com/v1',
    keyVariable: 'OPENAI_API_KEY',
    model: 'gpt-5.6-terra',
  },
  groq: { label: 'Groq', baseUrl: 'https://api.groq.com/openai/v1', keyVariable: 'GROQ_API_KEY' },
  openrouter: {
    label: 'OpenRouter',
    baseUrl: 'https://openrouter.ai/api/v1',
    keyVariable: 'OPENROUTER_API_KEY',
  },
  gemini: {
    label: 'Gemini',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
    keyVariable: 'GEMINI_API_KEY',
  },
  ollama: { label: 'Ollama', baseUrl: 'http://127.0.0.1:11434/v1', keyVariable: null },
  lmstudio: { label: 'LM Studio', baseUrl: 'http://127.0.0.1:1234/v1', keyVariable: null },
  llamacpp: { label: 'llama.cpp', baseUrl: 'http://127.0.0.1:8080/v1', keyVariable: null },
};

export const anthropicPreset: Preset = {
  label: 'Anthropic',
  baseUrl: 'https://api.anthropic.com',
  keyVariable: 'ANTHROPIC_API_KEY',
  model: 'claude-sonnet-5-6',
};
