import type { Finding } from '../core/findings/finding';
import type { Tracked } from '../core/findings/tracked';
import { abilitiesOf, findingAbilities, findingTags, raisedBy, type FindingAbility } from './finding-text';
import type { RunView } from './run-view';

/** A finding as the gutter, Problems and the sidebar have it. */
export interface ListedFinding {
  finding: Finding;
  /** The run that raised it. */
  run: string;
  raised_by: string;
  /** The snapshot whose lines its anchor names. */
  tree: string;
  /** It belongs to the workspace, and not to the run on screen alone. */
  kept: boolean;
  open: boolean;
  tags: string[];
  abilities: FindingAbility[];
}

export function keptFinding({ finding, run, raised_by, tree, ended }: Tracked): ListedFinding {
  const isGone = ended?.as === 'outdated';
  const tags = [
    ...(isGone ? ['outdated', 'its code has gone'] : findingTags(finding)),
    ...(ended ? [`run ${ended.run}`] : []),
  ];
  const abilities = isGone ? [] : abilitiesOf(finding, { mayFix: true, mayRun: true });
  return { finding, run, raised_by, tree, kept: true, open: !ended, tags, abilities };
}

/** Those about a plan, a pull request or a change that is only proposed. */
export function findingsOfRunAlone(view: RunView): ListedFinding[] {
  const kept = new Set(view.kept_findings);
  return view.findings
    .filter(({ id }) => !kept.has(id))
    .map((finding) => ({
      finding,
      run: view.id,
      raised_by: raisedBy(view, finding),
      tree: finding.anchor.side === 'base' ? view.base.tree : (finding.raised_on.at(-1) ?? view.snapshot),
      kept: false,
      open: finding.state === 'open',
      tags: findingTags(finding),
      abilities: findingAbilities(view, finding),
    }));
}
