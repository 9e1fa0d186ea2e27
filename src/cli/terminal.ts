import { createInterface } from 'node:readline/promises';
import { clipped } from '../core/wording';
import type { Style } from './render/style';
import { plain, styleFor } from './render/style';

/** Results go to stdout. Progress, questions and errors go to stderr. */
export interface Terminal {
  env: NodeJS.ProcessEnv;
  /** Someone is there to answer. */
  interactive: boolean;
  /** For stdout and for stderr. */
  style: Style;
  sayStyle: Style;
  /** Fires on Ctrl-C, or when the process is told to end. Listening starts with the first call. */
  interrupt(): AbortSignal;
  print(text: string): void;
  json(value: unknown): void;
  say(text: string): void;
  /** What is being worked on: one live line on a terminal, else a plain line for each new item. */
  progress(items: string[]): void;
  /** Null when the question is closed without an answer. */
  ask(question: string, signal?: AbortSignal): Promise<string | null>;
}

const frames = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';

export function openTerminal(): Terminal {
  const { stdin, stdout, stderr, env } = process;
  const live = stderr.isTTY && env.TERM !== 'dumb';
  const sayStyle = styleFor(stderr, env);
  let stopping: AbortController | undefined;
  let shown: string[] = [];
  let spinner: NodeJS.Timeout | undefined;

  const clear = (): void => {
    if (spinner) stderr.write('\r\x1b[K');
    clearInterval(spinner);
    spinner = undefined;
  };
  const spin = (): void => {
    const since = Date.now();
    const draw = (): void => {
      const elapsed = Date.now() - since;
      const time = elapsed >= 2000 ? ` ${Math.floor(elapsed / 1000)} s` : '';
      const text = clipped(shown.join(' · '), Math.max(20, (stderr.columns || 80) - 12));
      stderr.write(
        `\r\x1b[K${sayStyle.accent(frames.charAt(Math.floor(elapsed / 100) % frames.length))} ${text}${sayStyle.dim(time)}`,
      );
    };
    spinner = setInterval(draw, 100).unref();
    draw();
  };
  const write = (stream: NodeJS.WriteStream, text: string): void => {
    clear();
    stream.write(text.endsWith('\n') ? text : `${text}\n`);
  };

  return {
    env,
    interactive: stdin.isTTY && stderr.isTTY,
    style: styleFor(stdout, env),
    sayStyle,
    interrupt() {
      if (stopping) return stopping.signal;
      const controller = (stopping = new AbortController());
      // The listener has to stay: libraries end the process on a signal that nobody else listens for.
      const onSignal = (): void => (controller.signal.aborted ? process.exit(1) : controller.abort());
      for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, onSignal);
      return controller.signal;
    },
    print: (text) => write(stdout, text),
    // JSON.stringify leaves the C1 controls as they are, and a terminal would obey them.
    json: (value) =>
      write(
        stdout,
        JSON.stringify(value, null, 2).replace(
          /[\u007f-\u009f]/g,
          (control) => `\\u00${control.charCodeAt(0).toString(16)}`,
        ),
      ),
    say: (text) => write(stderr, text),
    progress(items) {
      const labels = items.map((item) => plain(item).replace(/\s+/g, ' '));
      const fresh = labels.filter((label) => !shown.includes(label));
      shown = labels;
      if (!live) for (const label of fresh) stderr.write(`${label}\n`);
      else if (fresh.length > 0) {
        clear();
        spin();
      }
    },
    async ask(question, signal) {
      clear();
      const reader = createInterface({ input: stdin, output: stderr });
      const closed = new Promise<null>((resolve) => reader.once('close', () => resolve(null)));
      reader.once('SIGINT', () => reader.close());
      try {
        const answer = await Promise.race([
          reader.question(`${question} `, { signal }).catch(() => null),
          closed,
        ]);
        if (answer === null) stderr.write('\n');
        return answer?.trim() ?? null;
      } finally {
        reader.close();
      }
    },
  };
}
