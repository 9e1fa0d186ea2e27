import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { RunPage } from '../../src/views/messages';
import { Button, FileLink, Icon, More, Prose, Section, WithCode } from '../parts';
import { counted } from '../wording';

type Row = RunPage['tests'][number];

/** With more rows than this, each diff waits for a click. */
const mostOpen = 8;

export function ChangedTests({ page: { run, seen, tests } }: { page: RunPage }): VNode | null {
  const [ticks, setTicks] = useState<string[]>([]);
  const mayAccept = run.next.includes('accept_tests');
  if (tests.length === 0 && !mayAccept) return null;
  const waiting = tests.filter(({ needs_acceptance }) => needs_acceptance);
  const keys = waiting.filter(({ row }) => ticks.includes(row)).flatMap((row) => row.keys);
  const tick = (row: string, on: boolean): void =>
    setTicks((old) => (on ? [...old, row] : old.filter((each) => each !== row)));
  return (
    <Section title="Changed tests" aside={mayAccept && 'Tick each change that you meant'}>
      <ul class="changed-tests">
        {tests.map((test) => (
          <TestRow
            key={`${test.row} ${test.accepted}`}
            test={test}
            open={test.kind !== 'followed' && !test.accepted && tests.length <= mostOpen}
            tick={
              mayAccept && test.needs_acceptance
                ? { on: ticks.includes(test.row), set: (on) => tick(test.row, on) }
                : null
            }
          />
        ))}
      </ul>
      {mayAccept && (
        <div class="buttons">
          {waiting.length > 0 ? (
            <Button look="primary" disabled={keys.length === 0} message={{ type: 'accept_each', keys, seen }}>
              {keys.length === 0 ? 'Accept Ticked Tests' : `Accept ${counted(keys.length, 'Test')}`}
            </Button>
          ) : (
            <Button message={{ type: 'command', command: 'acceptTests', seen }}>Accept Changed Tests…</Button>
          )}
          <Button message={{ type: 'command', command: 'showTestChanges', seen }}>Show Changed Tests</Button>
        </div>
      )}
    </Section>
  );
}

interface RowProps {
  test: Row;
  open: boolean;
  tick: { on: boolean; set: (on: boolean) => void } | null;
}

function TestRow({ test, open, tick }: RowProps): VNode {
  const { title, sentence, path, line, advice, diff, kind, accepted } = test;
  const isDoubtful = kind === 'weakened' && !accepted;
  return (
    <li class="card">
      {tick ? (
        <input
          type="checkbox"
          aria-label={`Accept: ${sentence}`}
          checked={tick.on}
          onChange={(event) => tick.set(event.currentTarget.checked)}
        />
      ) : (
        <Icon
          name={isDoubtful || test.needs_acceptance ? 'warning' : 'check'}
          tone={isDoubtful || test.needs_acceptance ? 'attention' : 'good'}
        />
      )}
      <div>
        <p>
          <strong>{title}</strong> <FileLink path={path} line={line} />{' '}
          {!test.needs_acceptance && (
            <span class="muted">{accepted ? 'accepted by you' : 'needs no answer'}</span>
          )}
        </p>
        <p>
          <WithCode text={sentence} />
        </p>
        {advice.map((opinion) => (
          <p class="muted">
            <Icon name="comment" /> <Prose inline text={opinion} />
          </p>
        ))}
        {diff && (
          <More label="Diff" open={open}>
            <pre class="small-diff">
              {diff.split('\n').map((text) => (
                <span
                  class={text.startsWith('+') ? 'added' : text.startsWith('-') ? 'removed' : ''}
                >{`${text}\n`}</span>
              ))}
            </pre>
          </More>
        )}
      </div>
    </li>
  );
}
