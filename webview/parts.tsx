import DOMPurify from 'dompurify';
import MarkdownIt from 'markdown-it';
import type { ComponentChildren, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { FromPanel } from '../src/views/messages';
import type { Tone } from '../src/views/status-bar';
import { send } from './editor';

export function Icon({ name, tone, label }: { name: string; tone?: Tone; label?: string }): VNode {
  const [icon = '', modifier] = name.split('~');
  const classes = `codicon codicon-${icon} ${modifier ? 'spinning' : ''} ${tone ?? ''}`;
  return label ? (
    <span class={classes} role="img" aria-label={label} />
  ) : (
    <span class={classes} aria-hidden="true" />
  );
}

interface SectionProps {
  title: string;
  /** Shown beside the title. */
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ title, aside, children }: SectionProps): VNode {
  return (
    <section aria-label={title}>
      <div class="section-head">
        <h2>{title}</h2>
        {aside && <span class="muted">{aside}</span>}
      </div>
      {children}
    </section>
  );
}

export function Folded({ title, aside, open, children }: SectionProps & { open?: boolean }): VNode {
  return (
    <details class="folded" open={open} aria-label={title}>
      <summary class="section-head">
        <Icon name="chevron-right" />
        <h2>{title}</h2>
        {aside && <span class="muted">{aside}</span>}
      </summary>
      {children}
    </details>
  );
}

export function More({
  label,
  open,
  children,
}: {
  label: string;
  open?: boolean;
  children: ComponentChildren;
}): VNode {
  return (
    <details class="more" open={open}>
      <summary>
        <Icon name="chevron-right" />
        {label}
      </summary>
      {children}
    </details>
  );
}

interface ButtonProps {
  message: FromPanel;
  look?: 'primary' | 'secondary' | 'link';
  disabled?: boolean;
  children: ComponentChildren;
}

export function Button({ message, look = 'secondary', disabled, children }: ButtonProps): VNode {
  return (
    <button type="button" class={look} disabled={disabled} onClick={() => send(message)}>
      {children}
    </button>
  );
}

export function FileLink({ path, line }: { path: string; line?: number }): VNode {
  return (
    <Button look="link" message={{ type: 'open_file', path, line: line ?? 1 }}>
      {line ? `${path}:${line}` : path}
    </Button>
  );
}

export function Line({
  icon,
  tone,
  children,
}: {
  icon: string;
  tone?: Tone;
  children: ComponentChildren;
}): VNode {
  return (
    <li class="line">
      <Icon name={icon} tone={tone} />
      <div>{children}</div>
    </li>
  );
}

// A model's text never becomes a link, an image or HTML.
const markdown = new MarkdownIt({ html: false, linkify: false, breaks: true }).disable([
  'link',
  'image',
  'autolink',
  'reference',
]);
const allowedTags = 'p br strong em s code pre ul ol li blockquote hr table thead tbody tr th td'.split(' ');
markdown.renderer.rules.heading_open = () => '<p><strong>';
markdown.renderer.rules.heading_close = () => '</strong></p>';

export function Prose({ text, inline = false }: { text: string; inline?: boolean }): VNode {
  const html = useMemo(() => {
    const rendered = inline ? markdown.renderInline(text) : markdown.render(text);
    return { __html: DOMPurify.sanitize(rendered, { ALLOWED_TAGS: allowedTags, ALLOWED_ATTR: [] }) };
  }, [text, inline]);
  return inline ? (
    <span dangerouslySetInnerHTML={html} />
  ) : (
    <div class="prose" dangerouslySetInnerHTML={html} />
  );
}

export function Bullets({ title, items }: { title: string; items: string[] }): VNode | null {
  if (items.length === 0) return null;
  return (
    <>
      <h4>{title}</h4>
      <ul class="bullets">
        {items.map((item) => (
          <li>
            <Prose inline text={item} />
          </li>
        ))}
      </ul>
    </>
  );
}

/** Panda's own sentences, which set names between backticks. All else in them is plain text. */
export function WithCode({ text }: { text: string }): VNode {
  return <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? <code>{part}</code> : part))}</>;
}
