import { anthropicPreset, presetSchema, presets, type PresetName } from './presets';

interface EndpointSettings {
  backend: string;
  preset?: PresetName;
  base_url?: string;
  api_key_env?: string;
}

export interface Endpoint {
  baseUrl: string;
  host: string;
  /** The kind of server, where it is known. */
  preset: PresetName | null;
  /** A provider's own address, as opposed to a proxy or a compatible server. */
  official: boolean;
  local: boolean;
  /** Where the key is read from. Null sends none. */
  keyVariable: string | null;
}

/**
 * Where an API seat sends its requests. Only the profile decides: OPENAI_BASE_URL and the like are not read, and a
 * provider's usual variable is used only for that provider's own address.
 */
export function endpointOf(settings: EndpointSettings): Endpoint {
  const anthropic = settings.backend === 'anthropic';
  const usual = anthropic ? anthropicPreset : presets[settings.preset ?? 'openai'];
  const url = new URL(settings.base_url ?? usual.baseUrl);
  const serves = ({ baseUrl }: { baseUrl: string }): boolean => new URL(baseUrl).origin === url.origin;
  const provider = (anthropic ? [anthropicPreset] : Object.values(presets)).find(
    (preset) => preset.keyVariable !== null && serves(preset),
  );
  const hosted = presetSchema.options.find((name) => presets[name] === provider);
  const baseUrl = url.href.replace(/\/+$/, '');
  return {
    // The Anthropic SDK adds the version itself.
    baseUrl: anthropic ? baseUrl.replace(/\/v1$/, '') : baseUrl,
    host: url.host,
    preset: anthropic ? null : (settings.preset ?? hosted ?? (url.port === '11434' ? 'ollama' : null)),
    official: provider !== undefined,
    local: /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname),
    keyVariable: settings.api_key_env ?? provider?.keyVariable ?? null,
  };
}

/** Ollama, LM Studio or llama.cpp, on this machine or another. */
export function servesLocalModel({ preset }: Endpoint): boolean {
  return preset !== null && presets[preset].keyVariable === null;
}
