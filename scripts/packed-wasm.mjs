// `import place from './file.wasm'` gives the URL of a Brotli-packed copy. A VSIX's own compression leaves the
// parser's grammars far larger.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { brotliCompress, constants } from 'node:zlib';
import writeFileAtomic from 'write-file-atomic';

const cache = path.join(import.meta.dirname, '../node_modules/.cache/packed-wasm');

async function pack(file) {
  const bytes = await readFile(file);
  const packed = path.join(cache, createHash('sha256').update(bytes).digest('hex'));
  if (existsSync(packed)) return packed;
  await mkdir(cache, { recursive: true });
  const params = { [constants.BROTLI_PARAM_QUALITY]: 10, [constants.BROTLI_PARAM_LGWIN]: 24 };
  await writeFileAtomic(packed, await promisify(brotliCompress)(bytes, { params }));
  return packed;
}

export const packedWasmForEsbuild = {
  name: 'packed-wasm',
  setup(bundler) {
    bundler.onLoad({ filter: /\.wasm$/ }, async (file) => ({
      contents: await readFile(await pack(file.path)),
      loader: 'file',
    }));
  },
};

export const packedWasmForVitest = {
  name: 'packed-wasm',
  enforce: 'pre',
  config: () => ({ test: { server: { deps: { inline: [/\.wasm$/] } } } }),
  load: async (id) =>
    id.endsWith('.wasm') ? `export default ${JSON.stringify(pathToFileURL(await pack(id)))};` : null,
};
