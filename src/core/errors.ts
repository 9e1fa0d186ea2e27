import { advised, type Advice } from './advice';

/** Bad usage, configuration or input. The message names the cause and the next step; nothing was changed. */
export class InputError extends Error {
  override readonly name = 'InputError';

  constructor(
    /** Stable, so that a host can offer the remedy as a button: `no_seat`, `no_git`, `busy`, `bad_file`… */
    readonly code: string,
    message: string,
    /** The file to mend, as the message names it. */
    readonly file?: string,
  ) {
    super(message);
  }

  /** The message with the editor's way of mending it, where that is another. */
  inEditor?: string;

  advising(advice: Advice): this {
    this.inEditor = advised(this.message, advice, 'editor');
    this.message = advised(this.message, advice, 'terminal');
    return this;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | null)?.code;
}
