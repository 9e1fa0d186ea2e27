interface BoundedText {
  add(text: string): void;
  text(): string;
  truncated(): boolean;
}

const failureWords =
  /\b(?:FAIL(?:ED|URES?)?|ERROR|not ok|panic(?:ked)?|Traceback|[Ff]ailed|failing|[Aa]ssertion\w*|\w{0,40}(?:Error|Exception)|error)\b|[✖✗×●]/g;
const linesAfterFailure = 6;
const longestLine = 500;

/** The lines that look like a failure, each with the few that follow it, up to `room` characters. */
export function failureLines(text: string, room: number): string {
  let kept = '';
  let position = 0;
  while (kept.length < room) {
    failureWords.lastIndex = position;
    const match = failureWords.exec(text);
    if (!match) break;
    position = Math.max(position, text.lastIndexOf('\n', match.index) + 1, match.index - longestLine / 2);
    for (let count = 0; count <= linesAfterFailure && position < text.length; count++) {
      const newline = text.indexOf('\n', position);
      const end = newline < 0 ? text.length : newline;
      kept += `${text.slice(position, Math.min(end, position + longestLine))}\n`;
      position = end + 1;
    }
  }
  return kept.slice(0, room);
}

/** Keeps about `limit` characters: the start, the end and, if asked, the failures in between. */
export function boundText(limit: number, keepFailures: boolean): BoundedText {
  const headSize = Math.floor(limit / 4);
  const failuresSize = keepFailures ? headSize : 0;
  const tailSize = limit - headSize - failuresSize;
  let head = '';
  let failures = '';
  let tail = '';
  let total = 0;

  function shed(): void {
    if (total <= limit || tail.length <= tailSize) return;
    const excess = tail.length - tailSize;
    const lineEnd = tail.slice(excess, excess + longestLine).indexOf('\n');
    const cut = excess + lineEnd + 1;
    // A slice keeps the whole of its source alive; going through a buffer lets that go.
    failures += Buffer.from(failureLines(tail.slice(0, cut), failuresSize - failures.length)).toString();
    tail = tail.slice(cut);
  }

  return {
    add(text) {
      total += text.length;
      const room = headSize - head.length;
      head += text.slice(0, room);
      tail += text.slice(room);
      if (tail.length > 2 * limit) shed();
    },
    text() {
      if (total <= limit) return head + tail;
      shed();
      const gap = `\n[… ${total - head.length - tail.length} characters left out`;
      return failures === ''
        ? `${head}${gap} …]\n${tail}`
        : `${head}${gap}, but for these failures …]\n${failures}\n[…]\n${tail}`;
    },
    truncated: () => total > limit,
  };
}

/** Calls back with each whole line. A line past the limit is cut there. */
export function splitLines(
  limit: number,
  onLine: (line: string) => void,
): { add(text: string): void; end(): void } {
  let pending = '';
  function flush(): void {
    const line = pending;
    pending = '';
    onLine(line.endsWith('\r') ? line.slice(0, -1) : line);
  }
  return {
    add(text) {
      text.split('\n').forEach((piece, index) => {
        if (index > 0) flush();
        pending += piece.slice(0, limit - pending.length);
      });
    },
    end() {
      if (pending !== '') flush();
    },
  };
}
