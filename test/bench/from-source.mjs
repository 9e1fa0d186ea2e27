import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { packedWasmForEsbuild } from '../../scripts/packed-wasm.mjs';
import { programTextForEsbuild } from '../../scripts/program-text.mjs';

/** What these modules of `src` export. They are bundled into `folder`, since Node cannot import TypeScript. */
export async function fromSource(folder, ...modules) {
  const outfile = path.join(folder, 'source.mjs');
  await build({
    stdin: {
      contents: modules.map((name) => `export * from './${name}';`).join(''),
      resolveDir: path.join(import.meta.dirname, '../../src'),
    },
    outfile,
    bundle: true,
    minify: true,
    platform: 'node',
    format: 'esm',
    mainFields: ['module', 'main'],
    plugins: [programTextForEsbuild, packedWasmForEsbuild],
    banner: {
      js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url),__filename=import.meta.filename;",
    },
  });
  return import(pathToFileURL(outfile).href);
}
