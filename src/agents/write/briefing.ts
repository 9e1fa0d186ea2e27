import { describeChange } from '../../core/contract/implementation-summary';
import type { StepOf } from '../../core/run/step';
import type { FileChange, TreeId } from '../../core/snapshot';
import type { Seat } from '../../ports/seat';
import type { StepContext } from '../../ports/step-context';
import { planOf } from '../anchoring';
import { excerpts, likelyPlaces, type Place } from '../excerpts';
import { projectRules } from '../project-rules';
import { bullets, fenced, joined, type Material, type Prompt, records, section } from '../prompts/fence';
import { editingSection, implementInstructions, limitsSection, repairSection } from '../prompts/implement';
import { planSection, roomBeside, share, taskSection } from '../prompts/shared';
import { changeText, hunkStart, type Patch } from '../review/change-text';
import { fits } from '../review/parts';
import { exclusionOf, visibleTree } from '../visible-tree';

/** The implementer's prompt. `seeded` is the starting snapshot with the tests of reproduced findings. */
export async function briefing(
  context: StepContext,
  step: StepOf<'write'>,
  seat: Seat,
  seeded: TreeId,
): Promise<Prompt> {
  const { contract, brief } = context.state;
  const excluded = exclusionOf(context);
  const tree = visibleTree(context, seeded);
  const findings = step.findings.filter(({ anchor }) => !excluded(anchor.path));
  const { changes, patches } = await changeText(context, step.from);
  const failing = step.checks
    .flatMap(({ results }) => results.flatMap(({ tests }) => tests ?? []))
    .flatMap(({ status, file, line }) =>
      status === 'failed' && file ? [{ path: file, line_start: line }] : [],
    );
  const places: Place[] = [
    ...findings.map(({ anchor }) => anchor).filter(({ side }) => side !== 'plan'),
    ...findings.flatMap(({ reproduction }) => (reproduction ? [{ path: reproduction.path }] : [])),
    ...failing.slice(0, 5),
    ...(brief?.anchors ?? []),
    ...patches.map(({ path, text }) => ({
      path,
      line_start: hunkStart(/^@@.*/m.exec(text)?.[0] ?? '')?.new,
    })),
  ];
  if (!brief?.anchors.length) places.push(...(await likelyPlaces(tree, contract.objective, 4)));
  const rules = await projectRules(
    context,
    places.map(({ path }) => path),
    share(seat, 0.1, 32_000),
  );
  const pointers = (brief?.anchors ?? [])
    .slice(0, 20)
    .map(({ path, line_start, why }) => ({ path, line_start, why }));

  const shared = joined([
    implementInstructions,
    rules.text,
    taskSection(context.state),
    planSection(planOf(context)),
    limitsSection(contract),
    section('What research found', records('anchors', pointers)),
  ]);
  const soFar = changeSoFar(changes, patches, share(seat, 0.12, 30_000));
  const closing = joined([repairSection(step, findings, share(seat, 0.25, 60_000)), editingSection(seat)]);
  const code = await excerpts(tree, places, roomBeside(seat, [shared, soFar.text, closing], 120_000));
  const own = joined([soFar.text, section('The code as it is now', code.text), closing]);
  return { shared, own, paths: [...rules.paths, ...soFar.paths, ...code.paths] };
}

/** Every changed file by name, and the diffs that fit whole. */
function changeSoFar(changes: FileChange[], patches: Patch[], limit: number): Material {
  if (changes.length === 0) return { text: '', paths: [] };
  let room = limit;
  const shown = patches.filter((patch) => {
    const kept = fits(patch, room);
    if (kept) room -= patch.text.length + patch.path.length + 50;
    return kept;
  });
  const text = section(
    'The change so far',
    'These files already differ from the base. Build on them as they are now.',
    fenced('changed files', bullets(changes.map(describeChange), Math.min(60, Math.ceil(limit / 200)), 200)),
    ...shown.map(({ path, text: patch }) => fenced(`diff of ${path}`, patch)),
  );
  return { text, paths: shown.map(({ path }) => path) };
}
