import type { VNode } from 'preact';
import type { RunPage } from '../../src/views/messages';
import { Button, FileLink, Line, Section, WithCode } from '../parts';

type Reason = RunPage['run']['reasons'][number];

const shown = 8;

export function Reasons({ page }: { page: RunPage }): VNode | null {
  const { reasons, status, goal, next, undone } = page.run;
  const isInBanner = next[0] === 'check_last_commit' || undone !== null;
  if (reasons.length === 0 || isInBanner || status === 'aborted' || status === 'running') return null;
  return (
    <Section
      title={
        goal === 'verdict' && status !== 'awaiting_approval'
          ? 'Why it is not ready'
          : 'What stands in the way'
      }
    >
      <ul class="reasons">
        {reasons.map((reason) => (
          <Line
            icon={page.standing.tone === 'bad' ? 'error' : 'warning'}
            tone={page.standing.tone === 'bad' ? 'bad' : 'attention'}
          >
            <p>
              <WithCode text={(isShownBelow(reason, page) ? reason.brief : undefined) ?? reason.message} />
            </p>
            <Behind reason={reason} page={page} />
          </Line>
        ))}
      </ul>
    </Section>
  );
}

function isShownBelow({ tests = [] }: Reason, { run }: RunPage): boolean {
  return tests.length <= shown && tests.every((id) => run.gate?.tests.some((test) => test.id === id));
}

/** The tests, files, findings and output that a reason rests on. */
function Behind({ reason, page }: { reason: Reason; page: RunPage }): VNode {
  const tests = [...new Set(reason.tests)]
    .slice(0, shown)
    .flatMap((id) => page.run.gate?.tests.find((test) => test.id === id) ?? []);
  const findings = page.findings.filter(({ id, anchor }) => reason.findings?.includes(id) && anchor.verified);
  return (
    <>
      {tests.map(({ id, file, line, message }) => (
        <div class="test">
          {file ? (
            <Button look="link" message={{ type: 'open_file', path: file, line: line ?? 1 }}>
              {id}
            </Button>
          ) : (
            id
          )}
          {message && <pre>{message.trim().split('\n').slice(0, 6).join('\n')}</pre>}
        </div>
      ))}
      <div class="buttons">
        {reason.paths?.slice(0, shown).map((path) => (
          <FileLink path={path} />
        ))}
        {findings.slice(0, shown).map(({ id, anchor }) => (
          <Button
            look="link"
            message={{ type: 'open_mark', key: `finding:${id}` }}
          >{`${anchor.path}:${anchor.line_start}`}</Button>
        ))}
        {reason.log && (
          <Button look="link" message={{ type: 'open_log', hash: reason.log }}>
            Show output
          </Button>
        )}
      </div>
    </>
  );
}
