import type { VNode } from 'preact';
import type { RunPage } from '../../src/views/messages';
import { Button, Line, Prose, Section, WithCode } from '../parts';

type Props = { run: RunPage['run'] };

/** All that the page shows below these is of the one that is marked. */
export function Attempts({ run: { attempts } }: Props): VNode | null {
  if (attempts.length < 2) return null;
  return (
    <Section title="Attempts">
      <ul>
        {attempts.map(({ number, label, outcome, passed, shown }) => (
          <Line key={number} icon={passed ? 'pass' : 'error'} tone={passed ? 'good' : 'bad'}>
            {shown ? (
              <strong>{label}</strong>
            ) : (
              <Button look="link" message={{ type: 'show_attempt', number }}>
                {label}
              </Button>
            )}
            : <WithCode text={outcome} />
            {shown && <span class="tag">shown here</span>}
          </Line>
        ))}
      </ul>
    </Section>
  );
}

export function Wanted({ run: { wanted } }: Props): VNode | null {
  if (!wanted) return null;
  return (
    <Section title="What the writer wanted">
      <Prose text={wanted.summary} />
      <ul>
        {wanted.files.slice(0, 30).map(({ path, added, removed }) => {
          const isBarred = wanted.paths.includes(path);
          return (
            <Line icon={isBarred ? 'lock' : 'diff-modified'} tone={isBarred ? 'attention' : undefined}>
              {path} <span class="muted">{`+${added} −${removed}`}</span>
              {isBarred && <span class="tag">not allowed</span>}
            </Line>
          );
        })}
      </ul>
    </Section>
  );
}

export function StandingNotes({ run: { standing_notes: notes } }: Props): VNode | null {
  if (notes.length === 0) return null;
  return (
    <Section title="Your notes" aside="every attempt and review follows them">
      <ul>
        {notes.map((note) => (
          <Line icon="reply">{note}</Line>
        ))}
      </ul>
    </Section>
  );
}
