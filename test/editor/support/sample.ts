import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { createSample } from '../../../media/sample/create.mjs';
import { temporaryFolder } from '../../support/repository';
import { useProfile } from './window';

/** The bundled sample, with its own scripted seats as the editor's profile. */
export async function sampleProject(destination = temporaryFolder('sample')) {
  const { project, env } = await createSample(destination);
  useProfile(JSON.parse(readFileSync(env.PANDA_PREFERENCES_FILE, 'utf8')).profile);
  return {
    root: project as string,
    read: (file: string) => readFileSync(path.join(project, file), 'utf8'),
    changes: () => execFileSync('git', ['status', '--porcelain'], { cwd: project, encoding: 'utf8' }),
  };
}
