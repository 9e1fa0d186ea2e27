// `import text from './file?text'` gives the text of a program that runs outside Panda's bundle.
// TypeScript is bundled into one CommonJS script (an ES module for .mts). Any other file is taken as it is.
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { build } from 'esbuild';

const root = path.join(import.meta.dirname, '..');
const suffix = '?text';

async function load(file) {
  if (!/\.m?ts$/.test(file)) return { text: await readFile(file, 'utf8'), sources: [file] };
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: [file],
    bundle: true,
    write: false,
    metafile: true,
    platform: 'node',
    // Reporters run in the project's own Node, which can be far older than Panda's.
    target: 'node12',
    ...(file.endsWith('.mts')
      ? { format: 'esm' }
      : { format: 'cjs', footer: { js: 'module.exports = module.exports.default;' } }),
  });
  const sources = Object.keys(metafile.inputs).map((input) => path.join(root, input));
  return { text: outputFiles[0].text, sources };
}

export const programTextForEsbuild = {
  name: 'program-text',
  setup(bundler) {
    bundler.onLoad({ filter: /\.(m?ts|py|rb|php|gradle)$/ }, async (file) => {
      if (file.suffix !== suffix) return undefined;
      const { text, sources } = await load(file.path);
      return { contents: text, loader: 'text', watchFiles: sources };
    });
  },
};

export const programTextForVitest = {
  name: 'program-text',
  enforce: 'pre',
  async load(id) {
    if (!id.endsWith(suffix)) return null;
    const { text, sources } = await load(id.slice(0, -suffix.length));
    for (const source of sources) this.addWatchFile(source);
    return `export default ${JSON.stringify(text)};`;
  },
};
