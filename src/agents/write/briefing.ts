import type { TreeId } from '../../core/snapshot';
import type { StepOf } from '../../core/step';
import type { Seat } from '../../engine/ports/seat';
import type { StepContext } from '../../engine/ports/step-context';
import { planOf } from '../anchoring';
import { excerpts, likelyPlaces, type Place } from '../excerpts';
import { projectRules } from '../project-rules';
import { bullets, fenced, joined, type Prompt, records, section } from '../prompts/fence';
import { editingSection, implementInstructions, limitsSection, repairSection } from '../prompts/implement';
import { planSection, share, taskSection } from '../prompts/shared';
import { describeChange } from '../../core/implementation-summary';
import { changesOf } from '../review/change-text';
import { isLockFile } from '../review/unsent';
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
  const changes = (await changesOf(context, step.from)).filter(({ path }) => !excluded(path));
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
    ...changes.filter(({ path }) => !isLockFile(path)).map(({ path }) => ({ path })),
  ];
  if (!brief?.anchors.length) places.push(...(await likelyPlaces(tree, contract.objective, 4)));
  const code = await excerpts(tree, places, share(seat, 0.35, 120_000));
  const rules = await projectRules(context, code.paths, share(seat, 0.1, 32_000));
  const pointers = (brief?.anchors ?? [])
    .slice(0, 20)
    .map(({ path, line_start, why }) => ({ path, line_start, why }));

  const shared = joined([
    implementInstructions,
    rules.text,
    taskSection(contract),
    planSection(planOf(context)),
    limitsSection(contract),
    section('What research found', records('anchors', pointers)),
  ]);
  const own = joined([
    changes.length > 0 &&
      section(
        'The change so far',
        'These files already differ from the base. Build on them as they are now.',
        fenced('changed files', bullets(changes.map(describeChange), 60, 200)),
      ),
    section('The code as it is now', code.text),
    repairSection(step, findings, share(seat, 0.25, 60_000)),
    editingSection(seat),
  ]);
  return { shared, own, paths: [...rules.paths, ...code.paths] };
}
