export function withDefaults(defaults, overrides = {}) {
  return { ...defaults, ...overrides };
}
