import type { VNode } from 'preact';
import type { RunPage } from '../../src/views/messages';
import { Button, Line, Prose, Section } from '../parts';
import { counted } from '../wording';

const mostFiles = 30;
const icons = { added: 'diff-added', modified: 'diff-modified', deleted: 'diff-removed' };

export function Change({ page: { run, rejected, seen } }: { page: RunPage }): VNode | null {
  const candidate = run.status === 'running' ? null : run.candidate;
  const files = candidate?.files ?? run.changes;
  if (files.length === 0 || run.contract.subject.type !== 'change' || run.status === 'aborted') return null;
  const attempt = run.attempts.length > 1 && run.attempts.find(({ shown }) => shown)?.label;
  const title = candidate ? 'Proposed change' : 'The change';
  return (
    <Section
      title={title}
      aside={
        candidate
          ? [attempt, counted(files.length, 'file')].filter(Boolean).join(' · ')
          : `${counted(files.length, 'file')} against ${run.base.label}`
      }
    >
      {candidate && <Prose text={candidate.summary} />}
      <ul>
        {files.slice(0, mostFiles).map(({ path, status, added, removed, binary }) => (
          <Line icon={icons[status]}>
            <Button look="link" message={{ type: 'open_diff', path }}>
              {path}
            </Button>{' '}
            <span class="muted">{binary ? 'binary' : `+${added} −${removed}`}</span>
          </Line>
        ))}
      </ul>
      {files.length > mostFiles && (
        <Button look="link" message={{ type: 'command', command: 'showDiff', seen }}>
          Show all {files.length} files
        </Button>
      )}
      {candidate && (
        <p class="muted">
          {rejected > 0
            ? `You have rejected ${counted(rejected, 'part')}. What you keep is checked and reviewed again.`
            : 'To leave out a file or a hunk, untick it in the sidebar.'}
        </p>
      )}
    </Section>
  );
}
