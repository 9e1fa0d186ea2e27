import type { VNode } from 'preact';
import type { FindingCommand, PageFinding, RunPage } from '../src/views/messages';
import { Button, Icon, More, Prose, Section } from './parts';
import { capitalised, counted } from './wording';

const severityLooks = {
  critical: { icon: 'error', tone: 'bad' },
  major: { icon: 'warning', tone: 'attention' },
  minor: { icon: 'info', tone: 'busy' },
  nit: { icon: 'circle-small-filled', tone: 'plain' },
} as const;

const buttons: [ability: PageFinding['abilities'][number], command: FindingCommand, label: string][] = [
  ['fixable', 'fixFinding', 'Fix'],
  ['reproducible', 'reproduceFinding', 'Reproduce'],
  ['open', 'dismissFinding', 'Dismiss'],
  ['dismissed', 'reopenFinding', 'Reopen'],
];

export function Findings({ page: { findings, omitted, others_open } }: { page: RunPage }): VNode | null {
  if (findings.length + others_open === 0) return null;
  const open = findings.filter((finding) => finding.open);
  const nits = open.filter(({ severity }) => severity === 'nit');
  const closed = findings.filter((finding) => !finding.open);
  const list = (some: PageFinding[]): VNode => (
    <ul class="findings">
      {some.map((finding) => (
        <Finding key={finding.id} finding={finding} />
      ))}
    </ul>
  );
  const folded = (label: string, some: PageFinding[]): VNode | false =>
    some.length > 0 && <More label={label}>{list(some)}</More>;
  return (
    <Section
      title="Findings"
      aside={
        omitted.findings > 0
          ? `the worst ${findings.length}; ${omitted.findings} more in the sidebar`
          : findings.length > 0 && `${open.length} open`
      }
    >
      {list(open.filter(({ severity }) => severity !== 'nit'))}
      {folded(counted(nits.length, 'nit'), nits)}
      {open.length === 0 && closed.length <= 3 ? list(closed) : folded(`${closed.length} closed`, closed)}
      {others_open > 0 && (
        <p class="muted">
          {counted(others_open, 'finding')} of earlier runs {others_open === 1 ? 'is' : 'are'} still open,
          under Findings in the sidebar.
        </p>
      )}
    </Section>
  );
}

function Finding({ finding }: { finding: PageFinding }): VNode {
  const { id, anchor, severity, reproduction, reproduction_result: result } = finding;
  const { icon, tone } = finding.open ? severityLooks[severity] : ({ icon: 'pass', tone: 'plain' } as const);
  return (
    <li class="line finding">
      <Icon name={icon} tone={tone} />
      <div>
        <h3>
          <Prose inline text={finding.title} />
          {finding.tags.map((tag) => (
            <span class="tag">{tag}</span>
          ))}
        </h3>
        <p class="muted">
          {capitalised(severity)} ·{' '}
          {anchor.verified && (
            <>
              <Button look="link" message={{ type: 'open_mark', key: `finding:${id}` }}>
                {`${anchor.path}:${anchor.line_start}`}
              </Button>
              {' · '}
            </>
          )}
          {finding.raised_by}
        </p>
        <Prose text={finding.detail} />
        {finding.claim_check && <Prose text={`A second look: ${finding.claim_check.explanation}`} />}
        {finding.dismissal_reason && <p class="muted">Dismissed: {finding.dismissal_reason}</p>}
        {reproduction && (
          <More
            label={`The reviewer’s test, ${reproduction.path}`}
            open={result?.outcome === 'reproduced' && finding.state === 'open'}
          >
            <pre>{reproduction.content}</pre>
            {result?.output && <pre>{result.output}</pre>}
          </More>
        )}
        <div class="buttons">
          {buttons
            .filter(([ability]) => finding.abilities.includes(ability))
            .map(([, command, label]) => (
              <Button key={command} look="link" message={{ type: 'finding', command, id }}>
                {label}
              </Button>
            ))}
        </div>
      </div>
    </li>
  );
}
