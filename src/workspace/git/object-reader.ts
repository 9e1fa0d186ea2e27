import { GitError, startGit, type GitPlace } from './command';
import { isWindows } from '../../system/platform';

interface GitObject {
  id: string;
  type: string;
  size: number;
  /** Null when the object is larger than the reader was asked to hold. */
  body: Buffer | null;
}

interface Request {
  limit: number;
  resolve(object: GitObject | null): void;
  reject(error: unknown): void;
}

/** Windows cannot delete or move a folder in which a process runs, so the reader soon leaves it. */
const IDLE_MS = isWindows() ? 200 : 1000;

/** Reads objects through one `git cat-file`, which starts on demand and ends when it is idle. */
export class ObjectReader {
  private batch: Batch | null = null;

  constructor(private readonly place: GitPlace) {}

  /** Null when there is no such object. `name` must not hold a line break. */
  async read(name: string, limit = Infinity): Promise<GitObject | null> {
    this.place.signal.throwIfAborted();
    if (!this.batch?.open) this.batch = new Batch(this.place);
    return this.batch.ask(name, limit);
  }

  /** A running git does not notice new alternates. */
  restart(): void {
    this.batch?.close();
  }
}

class Batch {
  open = true;
  private readonly child;
  private readonly requests: Request[] = [];
  private header = '';
  private current: { object: GitObject; received: number } | null = null;
  private complaint = '';
  private idle: NodeJS.Timeout | undefined;

  constructor(private readonly place: GitPlace) {
    this.child = startGit(place, ['cat-file', '--batch']);
    this.child.stdout.on('data', (chunk: Buffer) => this.receive(chunk));
    this.child.stderr.on('data', (chunk: Buffer) => (this.complaint = chunk.toString()));
    this.child.stdin.on('error', () => (this.open = false));
    this.child.on('error', (error) => this.fail(error.message));
    this.child.on('close', () => this.fail(this.complaint.trim()));
  }

  ask(name: string, limit: number): Promise<GitObject | null> {
    if (this.requests.length === 0) this.holdNode(true);
    return new Promise((resolve, reject) => {
      this.requests.push({ limit, resolve, reject });
      this.child.stdin.write(`${name}\n`);
    });
  }

  close(): void {
    this.open = false;
    this.child.stdin.end();
  }

  private holdNode(busy: boolean): void {
    clearTimeout(this.idle);
    if (!busy) this.idle = setTimeout(() => this.close(), IDLE_MS).unref();
    for (const handle of [this.child, this.child.stdin, this.child.stdout, this.child.stderr]) {
      (handle as Partial<Record<'ref' | 'unref', () => void>>)[busy ? 'ref' : 'unref']?.();
    }
  }

  private receive(chunk: Buffer): void {
    let rest = chunk;
    while (rest.length > 0) rest = this.current ? this.takeBody(rest, this.current) : this.takeHeader(rest);
  }

  private takeHeader(chunk: Buffer): Buffer {
    const end = chunk.indexOf(10);
    this.header += chunk.toString('latin1', 0, end < 0 ? chunk.length : end);
    if (end < 0) return Buffer.alloc(0);
    const [, id, type, digits] = /^([0-9a-f]+) (\w+) (\d+)$/.exec(this.header) ?? [];
    this.header = '';
    if (id && type) {
      const size = Number(digits);
      const body = size <= (this.requests[0]?.limit ?? 0) ? Buffer.allocUnsafe(size) : null;
      this.current = { object: { id, type, size, body }, received: 0 };
    } else {
      this.answer(null);
    }
    return chunk.subarray(end + 1);
  }

  private takeBody(chunk: Buffer, current: NonNullable<Batch['current']>): Buffer {
    const { object } = current;
    // A line break follows each body.
    const taken = Math.min(chunk.length, object.size + 1 - current.received);
    if (object.body) chunk.copy(object.body, current.received, 0, taken);
    current.received += taken;
    if (current.received > object.size) {
      this.current = null;
      this.answer(object);
    }
    return chunk.subarray(taken);
  }

  private answer(object: GitObject | null): void {
    this.requests.shift()?.resolve(object);
    if (this.requests.length === 0) this.holdNode(false);
  }

  private fail(cause: string): void {
    this.open = false;
    const { signal } = this.place;
    const error: unknown = signal.aborted ? signal.reason : new GitError(`git cat-file failed: ${cause}`);
    for (const request of this.requests.splice(0)) request.reject(error);
  }
}
