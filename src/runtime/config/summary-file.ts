import path from 'node:path';
import { z } from 'zod';
import { implementationSummarySchema, type Contract } from '../../core/contract';
import { slashed } from '../../core/contract/edit';
import { sha256 } from '../../core/digest';
import { InputError } from '../../core/errors';
import type { FileChange } from '../../core/snapshot';
import { listed } from '../../core/wording';
import { parseJsonFile } from './json-file';
import { fromRoot, insideRoot, readInput, type Location } from './location';
import type { TaskFile } from './task-file';

type Artifact = NonNullable<TaskFile['implementation_summary_artifact']>;

const summaryFileSchema = z.strictObject({
  $schema: z.string().optional(),
  ...implementationSummarySchema.shape,
});

export function summaryFile({ root, folder }: Location, artifact: Artifact): string {
  return path.resolve(root, folder, slashed(artifact.path));
}

/** Reviewers may see the summary in place of the diff, so it must be the file that the task names, and true. */
export async function readSummary(
  location: Location,
  artifact: Artifact,
  changes: FileChange[],
): Promise<NonNullable<Contract['summary']>> {
  const file = summaryFile(location, artifact);
  const mismatch = (fault: string): InputError =>
    new InputError('summary_mismatch', `The implementation summary ${artifact.path} ${fault}`);

  const bytes = await readInput(file, 'implementation summary');
  const hash = sha256(bytes);
  if (hash !== artifact.sha256.toLowerCase()) {
    throw mismatch(
      `does not have the sha256 that the task gives. If its content is right, set sha256 to ${hash}.`,
    );
  }
  const content = implementationSummarySchema.parse(parseJsonFile(bytes, artifact.path, summaryFileSchema));

  const own = insideRoot(location.root, file);
  const provenance_mode = artifact.provenance_mode ?? 'scratch';
  const real = changes.map((change) => change.path);
  const partOfChange = own !== null && real.includes(own);
  if (partOfChange !== (provenance_mode === 'tracked')) {
    throw mismatch(
      partOfChange
        ? 'is a tracked file that this change edits. Set provenance_mode to "tracked".'
        : 'is not part of the change. Set provenance_mode to "scratch".',
    );
  }

  // Git lists paths from the root, and people list them from their folder.
  const claimed = content.changed_files.map((name) =>
    real.includes(name) ? name : fromRoot(location, name),
  );
  const omitted = real.filter((name) => name !== own && !claimed.includes(name));
  const invented = claimed.filter((name) => !real.includes(name));
  if (omitted.length + invented.length > 0) {
    const faults = [
      ...(omitted.length > 0 ? [`leaves out ${listed(omitted)}`] : []),
      ...(invented.length > 0 ? [`lists ${listed(invented)}, which did not change`] : []),
    ];
    throw mismatch(`${faults.join(', and ')}. Correct its changed_files, then its sha256 in the task.`);
  }
  if (claimed.length === 0 && !content.no_code_change_reason?.trim()) {
    throw mismatch(
      'lists no changed file. Give it a no_code_change_reason, then correct its sha256 in the task.',
    );
  }
  return {
    path: own ?? file,
    sha256: hash,
    provenance_mode,
    content: { ...content, changed_files: claimed },
  };
}
