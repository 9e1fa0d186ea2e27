import * as vscode from 'vscode';
import { severities } from '../../core/findings/finding';
import { findingMarkdown, inertMarkdown } from '../../views/finding-text';
import type { ListedFinding } from '../../views/listed-findings';
import type { PlacedMark, Placement } from './placement';

/** A follow-up on a finding. `answer` is null while the reviewer is thinking. */
interface Exchange {
  question: string;
  label: string;
  answer: string | null;
  /** `answer` says why there is none. The next question takes its place. */
  failed?: boolean;
}

const exchangesKey = 'exchanges';
/** Each thread is a widget in the editor. Past this many in one file, the rest open when they are visited. */
const threadsPerFile = 50;

/** Findings as comment threads, in the files that have been on screen. */
export class Threads implements vscode.Disposable {
  private readonly controller = vscode.comments.createCommentController('panda', 'Panda');
  private readonly threads = new Map<string, { thread: vscode.CommentThread; drawn: string }>();
  private readonly pending = new Map<string, Exchange>();
  private readonly disposable: vscode.Disposable;
  private revealed: vscode.CommentThread | null = null;

  constructor(
    private readonly placement: Placement,
    private readonly state: vscode.Memento,
    private readonly icon: vscode.Uri,
  ) {
    this.controller.options = {
      prompt: 'Ask the reviewer…',
      placeHolder: 'Ask the reviewer about this finding',
    };
    this.disposable = vscode.Disposable.from(
      this.controller,
      placement.onDidChange(() => this.draw()),
      vscode.window.onDidChangeVisibleTextEditors(() => this.draw()),
    );
  }

  findingOf(thread: unknown): string | undefined {
    return [...this.threads].find(([, entry]) => entry.thread === thread)?.[0];
  }

  /** Opens the mark's thread, and folds the one that was opened before it. */
  reveal(mark: PlacedMark): void {
    const { Collapsed, Expanded } = vscode.CommentThreadCollapsibleState;
    if (this.revealed && this.findingOf(this.revealed)) this.revealed.collapsibleState = Collapsed;
    this.revealed = mark.listed && this.drawThread(mark, mark.listed);
    if (this.revealed) this.revealed.collapsibleState = Expanded;
  }

  exchanges(finding: string): Exchange[] {
    return this.state.get<Record<string, Exchange[] | undefined>>(exchangesKey)?.[finding] ?? [];
  }

  async record(finding: string, exchange: Exchange): Promise<void> {
    if (exchange.answer === null) this.pending.set(finding, exchange);
    else this.pending.delete(finding);
    if (exchange.answer) {
      const others = Object.entries(this.state.get<object>(exchangesKey, {})).slice(-100);
      await this.state.update(exchangesKey, {
        ...Object.fromEntries(others),
        [finding]: [...this.exchanges(finding).filter(({ failed }) => !failed), exchange],
      });
    }
    this.draw();
  }

  dispose(): void {
    this.disposable.dispose();
  }

  private draw(): void {
    const rank = ({ listed }: PlacedMark): number => severities.indexOf(listed?.finding.severity ?? 'nit');
    const onScreen = vscode.window.visibleTextEditors.flatMap(({ document }) =>
      this.placement
        .in(document.uri)
        .filter(({ listed }) => listed)
        .sort((a, b) => rank(a) - rank(b))
        .slice(0, threadsPerFile),
    );
    const earlier = [...this.threads].flatMap(([id, { thread }]) => {
      const mark = this.placement.find(`finding:${id}`);
      if (mark?.uri.toString() === thread.uri.toString()) return [mark];
      thread.dispose();
      this.threads.delete(id);
      return [];
    });
    for (const mark of new Set([...earlier, ...onScreen])) {
      if (mark.listed) this.drawThread(mark, mark.listed);
    }
  }

  private drawThread(
    { uri, range, outdated }: PlacedMark,
    { finding, raised_by, tags, ...listed }: ListedFinding,
  ): vscode.CommentThread {
    const entry = this.threads.get(finding.id);
    const pending = this.pending.get(finding.id);
    const exchanges = [
      ...this.exchanges(finding.id).filter(({ failed }) => !(failed && pending)),
      pending ?? [],
    ].flat();
    const abilities = [
      ...listed.abilities.filter((ability) => !outdated || ability !== 'fixable'),
      ...(exchanges.at(-1)?.failed ? ['unanswered'] : []),
    ];
    const drawn = JSON.stringify([finding, exchanges, abilities, tags, outdated, range]);
    if (drawn === entry?.drawn) return entry.thread;

    const comment = (name: string, markdown: string, iconPath?: vscode.Uri): vscode.Comment => ({
      author: { name, iconPath },
      body: new vscode.MarkdownString(markdown),
      mode: vscode.CommentMode.Preview,
    });
    const comments = [
      comment(raised_by, findingMarkdown(finding), this.icon),
      ...exchanges.flatMap(({ question, label, answer, failed }) => [
        comment('You', inertMarkdown(question)),
        failed
          ? comment(
              'Panda',
              `**No answer.** ${inertMarkdown(answer ?? '')}\n\n*Your question is kept. To send it again, click ↻ at the top of this thread.*`,
              this.icon,
            )
          : comment(label, answer === null ? '*Thinking…*' : inertMarkdown(answer), this.icon),
      ]),
    ];
    // A thread that starts out empty is taken for a new comment, and grabs the keyboard.
    const thread = entry?.thread ?? this.controller.createCommentThread(uri, range, comments);
    this.threads.set(finding.id, { thread, drawn });
    const severity = finding.severity.replace(/^./, (letter) => letter.toUpperCase());
    thread.range = range;
    thread.comments = comments;
    thread.label = [severity, ...tags, ...(outdated ? ['outdated'] : [])].join(' · ');
    thread.contextValue = abilities.join(' ');
    thread.canReply = finding.seats.length > 0;
    thread.state = vscode.CommentThreadState[finding.state === 'open' ? 'Unresolved' : 'Resolved'];
    return thread;
  }
}
