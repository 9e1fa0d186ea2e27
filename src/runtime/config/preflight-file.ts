import { z } from 'zod';
import { contractSchema, planSchema } from '../../core/contract';
import { previewSchema } from '../../core/contract/preview';
import { digest } from '../../core/digest';
import { InputError } from '../../core/errors';
import { briefSchema } from '../../core/findings/review';
import type { RunState } from '../../core/run/state';
import { baseSchema, snapshotSchema } from '../../core/snapshot';
import type { RunRequest, TaskSource } from '../request';
import { parseJsonFile } from './json-file';
import { readInput } from './location';
import { boundOptions, boundOptionsSchema } from './options';

const version = 2;

const taskSourceSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({
    type: z.literal('plan'),
    plan: planSchema,
    consultation: z.string().optional(),
  }),
  z.object({ type: z.literal('findings'), run: z.string(), ids: z.array(z.string()) }),
  z.object({
    type: z.literal('tests'),
    run: z.string(),
    path: z.string(),
    line: z.number(),
    survivor: z.number().optional(),
  }),
  z.object({ type: z.literal('file'), path: z.string() }),
]) satisfies z.ZodType<TaskSource>;

const preflightSchema = z.object({
  schema_version: z.literal(version),
  artifact_kind: z.literal('panda_preflight'),
  run_id: z.string(),
  created_at: z.string(),
  status: z.enum(['approvable', 'revise_required']),
  /** Why it is not approvable. */
  reasons: z.array(z.object({ code: z.string(), message: z.string() })),
  request: z.object({
    task: taskSourceSchema.nullable(),
    base: z.string().nullable(),
    options: boundOptionsSchema,
  }),
  workspace: z.object({ root: z.string(), folder: z.string() }),
  base: baseSchema,
  snapshot: snapshotSchema,
  contract: contractSchema,
  contract_hash: z.string(),
  brief: briefSchema.nullable(),
  preview: previewSchema.nullable(),
  reviews: z.array(z.object({ reviewer: z.string(), outcome: z.string(), summary: z.string() })),
});
export type Preflight = z.infer<typeof preflightSchema>;

/** The content of `panda_preflight.v2.json`. Its checksum shows an edit; it is not a signature. */
export function preflightFile(
  state: RunState,
  approvable: boolean,
  request: RunRequest,
): Preflight & { checksum: string } {
  const asked = request.workflow === 'preflight' || request.workflow === 'run' ? request : null;
  const content = preflightSchema.parse({
    schema_version: version,
    artifact_kind: 'panda_preflight',
    run_id: state.id,
    created_at: state.updated_at,
    status: approvable ? 'approvable' : 'revise_required',
    reasons: state.rest?.type === 'finished' ? state.rest.reasons : [],
    request: { task: asked?.task ?? null, base: asked?.base ?? null, options: boundOptions(request.options) },
    workspace: { root: state.root, folder: state.folder },
    base: state.base,
    snapshot: state.start,
    contract: state.contract,
    contract_hash: state.contract_hash,
    brief: state.brief,
    preview: state.preview,
    reviews: Object.values(state.reviews[state.contract_hash] ?? {}),
  });
  return { ...content, checksum: digest(content) };
}

/** Returns only a file that can authorise a run. */
export async function readPreflight(
  file: string,
): Promise<Preflight & { preview: NonNullable<Preflight['preview']> }> {
  const { checksum, ...stored } = parseJsonFile(
    await readInput(file, 'preflight file'),
    file,
    z.looseObject({}),
  );
  const refusal = (fault: string, remedy = 'Run "panda preflight" again.'): InputError =>
    new InputError('bad_preflight', `${file} ${fault}, so it authorises nothing. ${remedy}`);

  const written = stored.schema_version;
  if (typeof written === 'number' && written < version) throw refusal(`is of the older version ${written}`);
  if (typeof written === 'number' && written > version && checksum === digest(stored)) {
    throw refusal('was written by a newer Panda', 'Update Panda.');
  }
  if (stored.artifact_kind !== 'panda_preflight') {
    throw refusal(
      'is not a preflight file',
      'Give the panda_preflight.v2.json that "panda preflight" wrote.',
    );
  }
  const preflight = preflightSchema.safeParse(stored).data;
  if (!preflight || checksum !== digest(stored)) throw refusal('has been edited since the preflight');

  const { preview, status, reasons } = preflight;
  if (status !== 'approvable' || !preview || preview.guardrails.some(({ level }) => level === 'block')) {
    const causes = reasons.map(({ message }) => `${message} `).join('');
    throw refusal(
      'records a preflight that was blocked',
      `${causes}Revise the task, then run "panda preflight" again.`,
    );
  }
  return { ...preflight, preview };
}
