import type { Anchor, Finding } from '../../core/findings/finding';
import { clipped, count } from '../../core/wording';
import { findingTags, raisedBy } from '../../views/finding-text';
import { placeOf } from '../../views/phrases';
import type { RunView } from '../../views/run-view';
import type { Style } from './style';
import { indented, plain } from './style';

const excerptLines = 6;
const nitsShown = 3;

/** Worst first, with the nits and the closed ones folded. */
export function findingBlocks(view: RunView, style: Style): string[] {
  const open = view.findings.filter(({ state }) => state === 'open');
  const nits = open.filter(({ severity }) => severity === 'nit');
  const closed = view.findings.filter(({ state }) => state !== 'open');
  const brief = (finding: Finding, label: string): string =>
    `${style.dim(label)} ${plain(placeOf(finding.anchor))}  ${plain(finding.title)} ${style.dim(finding.id)}`;
  const folded = [
    ...nits.slice(0, nitsShown).map((nit) => brief(nit, 'nit')),
    ...(nits.length > nitsShown
      ? [style.dim(`and ${count(nits.length - nitsShown, 'more nit')} in the report`)]
      : []),
    ...closed.map((finding) =>
      brief(finding, finding.fixed_by ? findingTags(finding).slice(0, 2).join(', ') : finding.state),
    ),
  ];
  return [
    ...open.filter(({ severity }) => severity !== 'nit').map((finding) => findingBlock(view, finding, style)),
    ...(folded.length > 0 ? [folded.join('\n')] : []),
  ];
}

function findingBlock(view: RunView, finding: Finding, style: Style): string {
  const {
    severity,
    anchor,
    title,
    detail,
    id,
    claim_check,
    reproduction,
    reproduction_result: result,
  } = finding;
  const colour = severity === 'minor' ? style.warn : style.bad;
  const body = [
    ...(anchor.verified ? [excerpt(anchor, style)] : []),
    plain(detail),
    ...(claim_check ? [plain(`Claim check: ${claim_check.explanation}`)] : []),
    ...(reproduction && result?.outcome === 'reproduced'
      ? [
          plain(
            `${reproduction.path}:\n${indented(reproduction.content.trimEnd())}\nfails${atBase(result.fails_at_base)}:\n${indented(clipped(result.output, 1200))}`,
          ),
        ]
      : []),
    style.dim(plain([id, raisedBy(view, finding), ...findingTags(finding)].join(' · '))),
  ];
  return `${colour(style.bold(severity))} ${style.accent(plain(placeOf(anchor)))}  ${style.bold(plain(title))}\n${indented(body.filter(Boolean).join('\n'))}`;
}

function atBase(fails: boolean | null): string {
  return fails === null ? '' : fails ? ', without the change too' : ', and passes without the change';
}

function excerpt({ quote, line_start, line_end }: Anchor, style: Style): string {
  const width = String(line_end).length;
  return plain(quote)
    .replace(/^\n+|\s+$/g, '')
    .split('\n')
    .slice(0, excerptLines)
    .map(
      (line, index) =>
        `${style.dim(`${String(line_start + index).padStart(width)} │`)} ${clipped(line, 160)}`,
    )
    .join('\n');
}
