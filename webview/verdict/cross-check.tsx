import type { VNode } from 'preact';
import type { RunPage } from '../../src/views/messages';
import type { CellView, GateView } from '../../src/views/run-view';
import { Button, Icon, Line, More, Section } from '../parts';
import { counted, duration } from '../wording';

const places = { workspace: 'in your folder', scratch: 'in a copy of your project' };
const states = {
  pending: 'Not run yet',
  not_needed: 'Not needed',
  unavailable: 'Unavailable',
  error: 'Did not run',
};

export function CrossCheck({
  gate,
  statements,
  place,
}: {
  gate: GateView;
  statements: RunPage['statements'];
  place?: keyof typeof places;
}): VNode {
  const { baseline, red_proof, base_tests, current } = gate.cells;
  // Once the new code fails, the other cells are left out for that reason and not for want of need.
  const cutShort = current.good === false;
  return (
    <Section title="Tests" aside={place && places[place]}>
      <ul>
        {statements.map(({ text, good }) => (
          <Line
            icon={good === null ? 'info' : good ? 'pass' : 'error'}
            tone={good === null ? 'plain' : good ? 'good' : 'bad'}
          >
            {text}
          </Line>
        ))}
        {gate.commands.map(({ command, exit_code, fault, duration_ms, log }) => (
          <Line
            icon={exit_code === 0 && !fault ? 'check' : 'close'}
            tone={exit_code === 0 && !fault ? 'good' : 'bad'}
          >
            <code>{command}</code>{' '}
            <span class="muted">
              {exit_code === null ? 'did not finish' : `exit ${exit_code}`} · {duration(duration_ms)} ·{' '}
            </span>
            <Button look="link" message={{ type: 'open_log', hash: log }}>
              Output
            </Button>
          </Line>
        ))}
      </ul>
      <More label="Old and new tests, on old and new code">
        <table class="grid">
          <thead>
            <tr>
              <td />
              <th scope="col">Old tests</th>
              <th scope="col">New tests</th>
            </tr>
          </thead>
          <tbody>
            <tr>
              <th scope="row">Old code</th>
              <Cell cell={baseline} rule="For comparison" />
              <Cell cell={red_proof} cutShort={cutShort} rule="Must fail, for a fix or feature" />
            </tr>
            <tr>
              <th scope="row">New code</th>
              <Cell cell={base_tests} cutShort={cutShort} rule="Must still pass" />
              <Cell cell={current} rule="Must pass" />
            </tr>
          </tbody>
        </table>
      </More>
      {gate.red_to_green.length > 3 && (
        <More label={`${counted(gate.red_to_green.length, 'test')} went from red to green`}>
          <ul class="bullets">
            {gate.red_to_green.slice(0, 50).map((id) => (
              <li>{id}</li>
            ))}
          </ul>
        </More>
      )}
    </Section>
  );
}

function Cell({ cell, rule, cutShort }: { cell: CellView; rule: string; cutShort?: boolean }): VNode {
  const { state, good, log } = cell;
  const counts = (['failed', 'passed', 'skipped'] as const)
    .filter((kind) => cell[kind] > 0)
    .map((kind) => `${cell[kind]} ${kind}`);
  const text =
    state === 'passed' || state === 'failed'
      ? counts.join(', ') || (state === 'passed' ? 'Passed' : 'Failed')
      : cutShort && state === 'not_needed'
        ? 'Not run'
        : states[state];
  const tone = good === null ? 'plain' : good ? 'good' : 'bad';
  return (
    <td class={tone}>
      <strong>
        {good !== null && (
          <Icon name={good ? 'pass' : 'error'} tone={tone} label={good ? 'As required' : 'Not as required'} />
        )}
        {log ? (
          <Button look="link" message={{ type: 'open_log', hash: log }}>
            {text}
          </Button>
        ) : (
          text
        )}
      </strong>
      <span class="muted">{cell.same ? `${rule} · the same run` : rule}</span>
    </td>
  );
}
