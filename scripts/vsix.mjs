import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createVSIX } from '@vscode/vsce';

const root = path.dirname(import.meta.dirname);

/** Packs a folder that is already built. Everything is bundled, so no dependency goes in. */
export function packFolder(cwd, packagePath) {
  return createVSIX({
    cwd,
    packagePath,
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
    skipLicense: true,
  });
}

/** Builds in a folder of its own, so that a debug build in dist/ is neither packed nor replaced. */
export async function withStage(pack) {
  const stage = mkdtempSync(path.join(tmpdir(), 'panda-vsix-'));
  try {
    execFileSync(process.execPath, [path.join(root, 'esbuild.mjs'), '--outdir', path.join(stage, 'dist')], {
      stdio: 'inherit',
    });
    for (const name of [
      'package.json',
      '.vscodeignore',
      '.npmignore',
      'media',
      'README.md',
      'CHANGELOG.md',
      'LICENSE',
    ]) {
      if (existsSync(path.join(root, name)))
        cpSync(path.join(root, name), path.join(stage, name), { recursive: true });
    }
    // The editor shows only pictures from the web on an extension's page, and docs/ is not packed.
    const readme = path.join(stage, 'README.md');
    writeFileSync(readme, readFileSync(readme, 'utf8').replace(/^!\[.*\]\(docs\/.*\)\n+/gm, ''));
    await pack(stage);
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
}

export function packExtension(packagePath) {
  return withStage((stage) => packFolder(stage, packagePath));
}
