// Bundles the CLI, the extension and the webview. Usage: node esbuild.mjs [--watch] [--debug] [--outdir DIR] [--cli]
import { chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import * as esbuild from 'esbuild';
import { leanZodForEsbuild } from './scripts/lean-zod.mjs';
import { noticesOf } from './scripts/notices.mjs';
import { packedWasmForEsbuild } from './scripts/packed-wasm.mjs';
import { programTextForEsbuild } from './scripts/program-text.mjs';

const { values } = parseArgs({
  options: {
    watch: { type: 'boolean' },
    debug: { type: 'boolean' },
    cli: { type: 'boolean' },
    outdir: { type: 'string' },
  },
});
const root = import.meta.dirname;
const outdir = path.resolve(values.outdir ?? path.join(root, 'dist'));
const readable = Boolean(values.watch || values.debug);
const shared = {
  absWorkingDir: root,
  bundle: true,
  minify: !readable,
  sourcemap: readable,
  outdir,
  logLevel: 'warning',
  plugins: [programTextForEsbuild, packedWasmForEsbuild, leanZodForEsbuild],
};

// Before 1.100 the editor gives its API only to `require`, and an `import` of it fails.
const requiredVscode = {
  name: 'required-vscode',
  setup(build) {
    const namespace = 'vscode';
    build.onResolve({ filter: /^vscode$/ }, ({ path, kind }) =>
      kind === 'require-call' ? { path, external: true } : { path, namespace },
    );
    build.onLoad({ filter: /^/, namespace }, () => ({ contents: "module.exports = require('vscode');" }));
  },
};

// Splitting keeps the SDKs and the engine in chunks that load on first use.
const node = {
  ...shared,
  entryPoints: {
    panda: 'src/cli/main.ts',
    api: 'src/api/index.ts',
    ...(values.cli ? {} : { session: 'src/extension/session.ts' }),
  },
  platform: 'node',
  target: 'node20.19',
  format: 'esm',
  mainFields: ['module', 'main'],
  splitting: true,
  chunkNames: 'chunks/[name]-[hash]',
  plugins: [...shared.plugins, requiredVscode],
  // The parser's files lie beside the chunks, and so go wherever those are copied.
  assetNames: 'chunks/[name]-[hash]',
  loader: { '.md': 'text' },
  // Bundled CommonJS packages expect these.
  define: { __filename: 'import.meta.url' },
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  },
};

// The editor loads one CommonJS file at once, while each ES module waits its turn behind other extensions.
const activation = {
  ...shared,
  entryPoints: { extension: 'src/extension/main.ts' },
  outExtension: { '.js': '.cjs' },
  platform: 'node',
  target: node.target,
  external: ['vscode', './session.js'],
};

const browser = {
  ...shared,
  entryPoints: { webview: 'webview/main.tsx' },
  target: 'chrome130',
  loader: { '.ttf': 'file' },
};

async function declarationsOf(file) {
  const { default: ts } = await import('typescript');
  return ts.transpileDeclaration(readFileSync(path.join(root, file), 'utf8'), {}).outputText;
}

const builds = values.cli ? [node] : [node, activation, browser];
if (existsSync(path.join(outdir, 'chunks'))) rmSync(path.join(outdir, 'chunks'), { recursive: true });
if (values.watch) {
  for (const options of builds) await (await esbuild.context({ ...options, logLevel: 'info' })).watch();
} else {
  const results = await Promise.all(builds.map((options) => esbuild.build({ ...options, metafile: true })));
  const metafiles = results.map(({ metafile }) => metafile);
  writeFileSync(path.join(outdir, 'THIRD-PARTY-NOTICES.txt'), noticesOf(root, metafiles));
  if (!values.cli) writeFileSync(path.join(outdir, 'api.d.ts'), await declarationsOf('src/api/index.ts'));
  chmodSync(path.join(outdir, 'panda.js'), 0o755);
}
