import type { VNode } from 'preact';
import type { RunPage } from '../src/views/messages';
import { Advice, Earlier, FollowUp, Research, Reviews } from './advice';
import { Banner, Phases } from './banner';
import { ContractForm } from './contract/form';
import { Seats } from './contract/seats';
import { Findings } from './findings';
import { Button, Folded, Line, Section, WithCode } from './parts';
import { Attempts, StandingNotes, Wanted } from './verdict/attempts';
import { Change } from './verdict/change';
import { ChangedTests } from './verdict/changed-tests';
import { CrossCheck } from './verdict/cross-check';
import { Proof } from './verdict/proof';
import { Reasons } from './verdict/reasons';
import { Timeline } from './verdict/timeline';
import { counted } from './wording';

function kindOf({ goal, contract }: RunPage['run']): string {
  if (goal === 'advice')
    return { plan: 'Plan review', change: 'Review', question: 'Question' }[contract.subject.type];
  return goal === 'contract' ? 'Preflight' : contract.needs_approval ? 'Task' : 'Check';
}

/** Also while an edit is being drafted again, so that the form and its focus stay in place. */
function isAboutContract({ goal, contract, approval, status, timeline }: RunPage['run']): boolean {
  const drafted =
    approval.preview !== null ||
    timeline.some(({ phase, finished_at }) => phase === 'contract' && finished_at);
  return (
    (goal === 'contract' || contract.needs_approval) && !approval.approved && drafted && status !== 'aborted'
  );
}

export function Page({ page }: { page: RunPage }): VNode {
  const { run } = page;
  const aboutContract = isAboutContract(run);
  const facts = [kindOf(run), run.host !== 'editor' && `from the ${run.host}`, `run ${run.id}`];
  return (
    <>
      <header>
        <p class="eyebrow">{facts.filter(Boolean).join(' · ')}</p>
        <h1>
          {run.contract.subject.type === 'question'
            ? (run.contract.subject.history[0]?.question.split('\n')[0] ?? run.title)
            : run.about}
        </h1>
        <Phases page={page} />
      </header>
      <Banner page={page} withActions={!aboutContract} />
      {aboutContract ? <ContractForm page={page} /> : <Evidence page={page} />}
    </>
  );
}

function Evidence({ page }: { page: RunPage }): VNode {
  const { run } = page;
  const { calls, input_tokens, output_tokens, cost_usd } = run.usage;
  const tokens = input_tokens + output_tokens;
  const spent = [
    calls > 0 && counted(calls, 'call'),
    tokens > 0 && counted(tokens, 'token'),
    cost_usd !== null && `$${cost_usd.toFixed(2)}`,
  ];
  const isQuestion = run.contract.subject.type === 'question';
  return (
    <>
      <Attempts run={run} />
      <Wanted run={run} />
      {run.test_changes && <ChangedTests page={page} />}
      <Reasons page={page} />
      {!run.test_changes && <ChangedTests page={page} />}
      <StandingNotes run={run} />
      <Earlier run={run} />
      {run.goal === 'advice' && <Advice run={run} />}
      {isQuestion && <Reviews run={run} />}
      <Findings page={page} />
      {run.gate && page.statements.length > 0 && (
        <CrossCheck gate={run.gate} statements={page.statements} place={run.rounds.at(-1)?.place} />
      )}
      <Proof page={page} />
      {(run.candidate !== null || !run.wanted) && <Change page={page} />}
      {!isQuestion && <Reviews run={run} />}
      {isQuestion && run.status === 'advised' && <FollowUp />}
      {run.notes.length > 0 && (
        <Section title="Good to know">
          <ul>
            {run.notes.map((note) => (
              <Line icon="info">
                <WithCode text={note} />
              </Line>
            ))}
          </ul>
        </Section>
      )}
      {run.goal === 'advice' && <Research run={run} />}
      <Timeline page={page} />
      {run.seats.length > 0 && (
        <Folded title="Seats" aside={spent.filter(Boolean).join(' · ')}>
          <Seats run={run} />
        </Folded>
      )}
      {run.status !== 'running' && (
        <footer>
          <Button look="link" message={{ type: 'command', command: 'showReport', seen: null }}>
            Show the report as Markdown
          </Button>
        </footer>
      )}
    </>
  );
}
