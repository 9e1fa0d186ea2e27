// Makes the VSIX and the npm tarball from one build. Usage: node scripts/package.mjs [FOLDER]
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { packFolder, withStage } from './vsix.mjs';

const destination = path.resolve(process.argv[2] ?? path.dirname(import.meta.dirname));
mkdirSync(destination, { recursive: true });

await withStage(async (stage) => {
  const file = path.join(stage, 'package.json');
  // Nothing in a package can be built again, and npm would try.
  const manifest = {
    ...JSON.parse(readFileSync(file, 'utf8')),
    scripts: undefined,
    devDependencies: undefined,
  };
  writeFileSync(file, `${JSON.stringify(manifest, null, 2)}\n`);
  const name = path.join(destination, `${manifest.name}-${manifest.version}`);
  await packFolder(stage, `${name}.vsix`);
  await execa('npm', ['pack', '--pack-destination', destination], { cwd: stage });
  console.log(`\nMade ${name}.vsix\nMade ${name}.tgz`);
});
