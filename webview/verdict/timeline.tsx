import type { VNode } from 'preact';
import type { RunPage } from '../../src/views/messages';
import { Button, Folded, Icon, Section, WithCode } from '../parts';
import { counted, duration } from '../wording';

type Step = RunPage['run']['timeline'][number];

export function Timeline({ page: { run, omitted } }: { page: RunPage }): VNode | null {
  if (run.timeline.length === 0) return null;
  const cycles = [...new Set(run.timeline.map(({ cycle }) => cycle))];
  const longest = Math.max(...run.timeline.map(lengthOf), 1);
  const aside =
    omitted.steps > 0 ? `the last ${run.timeline.length} steps` : counted(run.timeline.length, 'step');
  const Frame = run.status === 'running' ? Section : Folded;
  return (
    <Frame title="Timeline" aside={aside}>
      {cycles.map((cycle) => {
        const reasons = run.rounds.find((round) => round.cycle === cycle)?.reasons ?? [];
        const wasRepaired = cycle !== cycles.at(-1) && reasons.length > 0;
        return (
          <div key={cycle} class="cycle">
            {cycles.length > 1 && <h3>{cycle === 0 ? 'Preparation' : `Attempt ${cycle}`}</h3>}
            <ol class="timeline">
              {run.timeline
                .filter((step) => step.cycle === cycle)
                .map((step) => (
                  <Row step={step} longest={longest} running={run.status === 'running'} />
                ))}
              {wasRepaired &&
                reasons.map(({ message, log }) => (
                  <li class="caught">
                    <Icon name="error" tone="bad" />
                    <span>
                      Caught: <WithCode text={message} />{' '}
                      {log && (
                        <Button look="link" message={{ type: 'open_log', hash: log }}>
                          Output
                        </Button>
                      )}
                    </span>
                  </li>
                ))}
            </ol>
          </div>
        );
      })}
    </Frame>
  );
}

function lengthOf({ started_at, finished_at }: Step): number {
  return finished_at ? Date.parse(finished_at) - Date.parse(started_at) : 0;
}

function Row({ step, longest, running }: { step: Step; longest: number; running: boolean }): VNode {
  const cut = step.interrupted || (step.finished_at === null && !running);
  const done = !cut && step.finished_at !== null;
  return (
    <li>
      <Icon
        name={cut ? 'debug-pause' : done ? 'circle-small-filled' : 'loading~spin'}
        tone={cut || done ? 'plain' : 'busy'}
      />
      <span>{step.label}</span>
      <span class="bar" aria-hidden="true">
        {done && <span style={{ width: `${(lengthOf(step) / longest) * 100}%` }} />}
      </span>
      <span class="muted time">{cut ? 'stopped' : done && duration(lengthOf(step))}</span>
    </li>
  );
}
