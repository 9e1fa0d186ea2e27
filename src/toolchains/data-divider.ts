import * as toml from 'smol-toml';
import { asRecord, valueAt } from './data';
import type { Divider } from './divider';

type Data = Record<string, unknown>;
interface Format {
  parse(text: string): Data;
  stringify(data: Data): string;
}

export const jsonFormat: Format = {
  parse: (text) => asRecord(JSON.parse(text || '{}')),
  stringify: (data) => `${JSON.stringify(data, null, 2)}\n`,
};
export const tomlFormat: Format = {
  parse: (text) => toml.parse(text, { integersAsBigInt: true }),
  stringify: (data) => `${toml.stringify(data, { numbersAsFloat: true })}\n`,
};

/** Setting nothing removes the key, and the tables that this leaves empty. */
function setAt(data: Data, [key = '', ...rest]: string[], value: unknown): void {
  if (rest.length === 0 && value !== undefined) {
    data[key] = value;
    return;
  }
  if (rest.length > 0) {
    if (data[key] === undefined && value === undefined) return;
    const inner = asRecord((data[key] ??= {}));
    const wasEmpty = Object.keys(inner).length === 0;
    setAt(inner, rest, value);
    if (wasEmpty || Object.keys(inner).length > 0) return;
  }
  Reflect.deleteProperty(data, key);
}

/** For a file of data in which some keys are the runner's. */
export function dataDivider(format: Format, keysOf: (data: Data) => string[][]): Divider {
  const canonical = (data: Data): string =>
    Object.keys(data).length === 0
      ? ''
      : JSON.stringify(data, (_, value: unknown) => (typeof value === 'bigint' ? String(value) : value), 1);
  return {
    divide(text) {
      const code = format.parse(text);
      const setup: Data = {};
      for (const keys of keysOf(code).sort()) {
        if (valueAt(code, keys) === undefined) continue;
        setup[keys.join('.')] = valueAt(code, keys);
        setAt(code, keys, undefined);
      }
      return { code: canonical(code), setup: canonical(setup) };
    },
    graft(codeText, setupText) {
      const [code, setup] = [format.parse(codeText), format.parse(setupText)];
      for (const keys of keysOf(code)) setAt(code, keys, valueAt(setup, keys));
      return format.stringify(code);
    },
  };
}
