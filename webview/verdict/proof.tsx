import type { VNode } from 'preact';
import type { RunPage } from '../../src/views/messages';
import { Button, Line, Section } from '../parts';

const outcomes = {
  unproven: 'No test notices when this is taken out.',
  build_failed: 'The build fails without this, so no test could tell.',
  unprobed: 'Not probed.',
};

/** What code suspects, and which lines no test holds. Neither blocks by itself. */
export function Proof({ page: { run, canProbe, seen } }: { page: RunPage }): VNode | null {
  const { hints, probes } = run;
  if (hints.length === 0 && probes.length === 0 && !canProbe) return null;
  const held = probes.filter(({ outcome }) => outcome === 'held').length;
  return (
    <Section
      title="Beyond the tests"
      aside={probes.length > 0 && `${held} of ${probes.length} hunks are held by a test`}
    >
      <ul>
        {hints.slice(0, 30).map(({ path, line, message }, index) => (
          <Line icon="eye" tone="attention">
            <Button
              look="link"
              message={{ type: 'open_mark', key: `hint:${index}` }}
            >{`${path}:${line}`}</Button>{' '}
            {message}
          </Line>
        ))}
        {probes.slice(0, 100).map(
          ({ path, line_start, outcome, detail }) =>
            outcome !== 'held' && (
              <Line icon="circle-large" tone={outcome === 'unproven' ? 'attention' : 'plain'}>
                <Button
                  look="link"
                  message={{ type: 'open_file', path, line: line_start }}
                >{`${path}:${line_start}`}</Button>{' '}
                {detail || outcomes[outcome]}
              </Line>
            ),
        )}
      </ul>
      {canProbe && (
        <p>
          <Button look="link" message={{ type: 'command', command: 'probe', seen }}>
            Find lines that no test holds
          </Button>{' '}
          <span class="muted">· runs the tests once without each hunk</span>
        </p>
      )}
    </Section>
  );
}
