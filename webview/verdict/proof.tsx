import type { VNode } from 'preact';
import type { RunPage } from '../../src/views/messages';
import { Button, Line, Section, WithCode } from '../parts';

/** What code suspects, and which lines no test holds. Neither blocks by itself. */
export function Proof({ page: { run, lines, canProbe, seen } }: { page: RunPage }): VNode | null {
  const { summary, gaps } = lines;
  if (run.hints.length + summary.length + gaps.length === 0 && !canProbe) return null;
  return (
    <Section title="Beyond the tests">
      {summary.length > 0 && <p>{summary.join(' ')}</p>}
      <ul>
        {run.hints.map(({ id, path, line, message }, index) => (
          <Line icon="eye" tone="attention">
            <Button
              look="link"
              message={{ type: 'open_mark', key: `hint:${index}` }}
            >{`${path}:${line}`}</Button>{' '}
            <WithCode text={message} />{' '}
            {id && run.status !== 'running' && (
              <Button look="link" message={{ type: 'finding', command: 'dismissFinding', id }}>
                Dismiss
              </Button>
            )}
          </Line>
        ))}
        {gaps.map(({ key, kind, path, line_start, text, pin }) => (
          <Line icon={kind === 'unrun' ? 'circle-slash' : 'circle-large'} tone="attention">
            <Button look="link" message={{ type: 'open_mark', key }}>{`${path}:${line_start}`}</Button>{' '}
            <WithCode text={text} />{' '}
            {pin && lines.canWriteTests && (
              <Button look="link" message={{ type: 'finding', command: 'writeTests', id: key }}>
                Write Tests for This
              </Button>
            )}
          </Line>
        ))}
      </ul>
      {canProbe && (
        <p>
          <Button look="link" message={{ type: 'command', command: 'probe', seen }}>
            Find faults that the tests would miss
          </Button>{' '}
          <span class="muted">· tries small faults on the changed lines, in a copy</span>
        </p>
      )}
    </Section>
  );
}
