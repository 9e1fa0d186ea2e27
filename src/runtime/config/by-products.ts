import path from 'node:path';
import type { Contract } from '../../core/contract';
import { leavesRoot, literal } from '../../core/contract/scope';
import { InputError } from '../../core/errors';
import { gateFileOf, reportFiles } from '../../core/run/report-files';
import type { Snapshot } from '../../core/snapshot';
import type { Trees } from '../../ports/workspace';
import type { RunRequest } from '../request';
import { insideRoot, type Location } from './location';
import { optionSettings } from './options';
import { readPreflight } from './preflight-file';
import { workingCopy, workingSettings } from './project-file';
import { layered, normalised, type Settings } from './settings';
import { summaryFile } from './summary-file';
import { readTaskFile } from './task';

/** What Panda writes to an output folder. */
const ownFiles = ['journal.{jsonl,run,blobs,lock,earlier}', ...Object.values(reportFiles), gateFileOf('*')];

const notSource = /\/(\.[^/]*|journal\..*|[^/]*\.(jsonl?|md|txt|xml|log|sarif|sha256))$/;

/** Patterns, from the root, of the untracked files that a request brings with it. They are never part of the change. */
export async function ignoredPaths(request: RunRequest, location: Location): Promise<string[]> {
  const { root, folder } = location;
  const source = 'preflightFile' in request || request.workflow === 'preflight' ? request.task : null;
  const preflight = request.workflow === 'run' ? request.preflightFile : null;
  const taskFile = source?.type === 'file' ? source.path : null;

  // A faulty task file is reported when the run is prepared, where a preflight can call it drift.
  const task = taskFile === null ? null : await readTaskFile(taskFile, Infinity).catch(() => null);
  const artifact = task?.implementation_summary_artifact;
  const summary = artifact && artifact.provenance_mode !== 'tracked' ? summaryFile(location, artifact) : null;
  const files = [taskFile, preflight, summary, ...(request.options.outputFiles ?? [])].flatMap((file) =>
    file === null ? [] : (insideRoot(root, file) ?? []),
  );

  const { outputDir } = request.options;
  const output = outputDir === undefined ? null : insideRoot(root, outputDir);
  // Ignoring a folder that holds the workspace would hide every new file.
  const holdsWorkspace = output !== null && (output === '' || `${folder}/`.startsWith(`${output}/`));
  const outputs = holdsWorkspace
    ? ownFiles.map((name) => path.posix.join(literal(output), name))
    : [output ?? ''];

  const settings = layered(
    await projectReports(location),
    normalised(task ?? {}, location),
    optionSettings(request.options, location),
  );
  const patterns = [
    // A glob that could match source would let a new file slip past the reviewers.
    ...(settings.junit_xml ?? []).map((glob) =>
      glob.endsWith('*') ? `${glob.replace(/\*\*$/, '**/*')}.xml` : glob,
    ),
    ...outputs,
    ...files,
    ...(preflight === null ? [] : (await readPreflight(preflight)).contract.by_products),
  ];
  return [...new Set(patterns)].filter((pattern) => !/^[./]*$/.test(pattern) && !leavesRoot(pattern));
}

/** New files in an output folder are left out of the change, so it must not be one where source is kept. */
export async function checkOutputFolder(
  { options: { outputDir } }: RunRequest,
  workspace: Trees & Location,
  { contract, snapshot }: { contract: Contract; snapshot: Snapshot },
): Promise<void> {
  const output = outputDir === undefined ? null : insideRoot(workspace.root, outputDir);
  if (output === null || !contract.by_products.includes(output)) return;
  const files = await workspace.list(snapshot.tree);
  const source = files.find((file) => file.startsWith(`${output}/`) && !notSource.test(file));
  if (source === undefined) return;
  throw new InputError(
    'bad_option',
    `The output folder ${output} holds files of the project, such as ${source}. Give --output-dir a folder of its own.`,
  );
}

/** No snapshot exists yet, so this is read from the disk, where the change could have written it: XML only. */
async function projectReports(location: Location): Promise<Settings> {
  const { junit_xml } = workingSettings(await workingCopy(location), location);
  return { junit_xml: junit_xml?.filter((glob) => glob.endsWith('.xml')) };
}
