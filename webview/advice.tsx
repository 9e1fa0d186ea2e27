import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { RunPage } from '../src/views/messages';
import type { ReviewView } from '../src/views/run-view';
import { send } from './editor';
import { Bullets, Button, Icon, Line, Prose, Section } from './parts';

type Props = { run: RunPage['run'] };

export function Advice({ run: { consensus } }: Props): VNode | null {
  const sides = [
    { title: 'Where they agree', icon: 'check-all', sentences: consensus.agree },
    { title: 'Where they differ', icon: 'git-compare', sentences: consensus.differ },
  ].filter(({ sentences }) => sentences.length > 0);
  if (sides.length === 0) return null;
  return (
    <div class="columns">
      {sides.map(({ title, icon, sentences }) => (
        <Section title={title}>
          <ul>
            {sentences.slice(0, 12).map((sentence) => (
              <Line icon={icon}>
                <Prose inline text={sentence} />
              </Line>
            ))}
          </ul>
        </Section>
      ))}
    </div>
  );
}

/** The questions that led to this one, each with its answers, and then this one. */
export function Earlier({
  run: {
    contract: { subject },
    seats,
  },
}: Props): VNode | null {
  if (subject.type !== 'question' || subject.history.length === 0) return null;
  const asked = (question: string): VNode => (
    <div class="asked">
      <h3>You</h3>
      <p>{question}</p>
    </div>
  );
  return (
    <Section title="Conversation">
      {subject.history.map(({ question, answers }) => (
        <div class="stack">
          {asked(question)}
          {Object.entries(answers).map(([seat, answer]) => (
            <article class="card">
              <h3>{seats.find(({ name }) => name === seat)?.label ?? seat}</h3>
              <Prose text={answer} />
            </article>
          ))}
        </div>
      ))}
      {asked(subject.question)}
    </Section>
  );
}

const outcomes = {
  accept: { label: 'Accepts', icon: 'pass', tone: 'good' },
  revise: { label: 'Asks for changes', icon: 'request-changes', tone: 'attention' },
  abstain: { label: 'Abstains', icon: 'circle-slash', tone: 'plain' },
  failed: { label: 'No answer', icon: 'error', tone: 'bad' },
} as const;

export function Reviews({ run, reviews = run.reviews }: Props & { reviews?: ReviewView[] }): VNode | null {
  if (reviews.length === 0) return null;
  const isQuestion = run.contract.subject.type === 'question';
  const score = run.mean_score !== null && `mean score ${run.mean_score.toFixed(1)} of 10`;
  return (
    <Section title={isQuestion ? 'Answers' : 'Reviews'} aside={score}>
      <div class={run.goal === 'advice' && !isQuestion ? 'columns' : 'stack'}>
        {reviews.map((review) => (
          <Review
            key={review.reviewer}
            review={review}
            judges={!isQuestion}
            takesKey={run.seats.some(({ name, takes_key }) => name === review.seat && takes_key)}
          />
        ))}
      </div>
    </Section>
  );
}

function Review({
  review,
  judges,
  takesKey,
}: {
  review: ReviewView;
  judges: boolean;
  takesKey: boolean;
}): VNode {
  const { label, icon, tone } = outcomes[review.outcome];
  const { advice } = review;
  return (
    <article class="card" aria-label={review.label}>
      <div class="card-head">
        <h3>{review.label}</h3>
        {(judges || review.outcome === 'failed') && (
          <span class="outcome">
            <Icon name={icon} tone={tone} />
            {label}
          </span>
        )}
      </div>
      <Prose text={review.summary} />
      {advice?.recommendation && advice.recommendation !== review.summary && (
        <>
          <h4>Recommendation</h4>
          <Prose text={advice.recommendation} />
        </>
      )}
      <Bullets title="Alternatives" items={advice?.alternatives ?? []} />
      <Bullets title="Risks" items={advice?.risks ?? []} />
      <Bullets title="How to verify" items={advice?.verification ?? []} />
      <Bullets
        title="Criteria not met"
        items={review.criteria.flatMap(({ met, criterion, why }) => (met ? [] : `${criterion} ${why}`))}
      />
      <Bullets title="Missing checks" items={review.missing_checks} />
      {review.outcome === 'failed' && (
        <div class="buttons">
          {takesKey && (
            <Button message={{ type: 'command', command: 'setKey', seen: null }}>Set API Key…</Button>
          )}
          <Button message={{ type: 'command', command: 'setUpSeats', seen: null }}>Set Up Seats</Button>
        </div>
      )}
    </article>
  );
}

export function Research({ run: { anchors } }: Props): VNode | null {
  if (anchors.length === 0) return null;
  return (
    <Section title="Code that it concerns" aside="each checked by its quote">
      <ul>
        {anchors.map(({ path, line_start, why }, index) => (
          <Line icon="bookmark">
            <Button look="link" message={{ type: 'open_mark', key: `anchor:${index}` }}>
              {`${path}:${line_start}`}
            </Button>{' '}
            <Prose inline text={why} />
          </Line>
        ))}
      </ul>
    </Section>
  );
}

export function FollowUp(): VNode {
  const [question, setQuestion] = useState('');
  const message = { type: 'follow_up', question } as const;
  return (
    <div class="follow-up">
      <input
        type="text"
        aria-label="Follow-up question"
        placeholder="Ask a follow-up question"
        value={question}
        onInput={({ currentTarget }) => setQuestion(currentTarget.value)}
        onKeyDown={({ key, isComposing }) =>
          key === 'Enter' && !isComposing && question.trim() !== '' && send(message)
        }
      />
      <Button message={message} disabled={question.trim() === ''}>
        Ask
      </Button>
    </div>
  );
}
