import fs from 'node:fs';
import { format } from 'node:util';
import { claimReport, isActive } from '../../reporting/report';

interface Output {
  emit: (this: Output, type: string, ...values: unknown[]) => boolean;
}

export interface TapeResults {
  prototype: { createStream: (this: unknown, options?: { objectMode?: boolean }) => Output };
}

/** Tape's output is often piped into a formatter, so it is copied at the source. */
export function attachToTape({ prototype }: TapeResults): void {
  const { createStream } = prototype;
  const { openSync, writeSync } = fs;
  prototype.createStream = function (options) {
    const stream = createStream.call(this, options);
    if (!isActive() || options?.objectMode) return stream;
    const report = claimReport('tap');
    const log = openSync(report.log, 'a');
    const { emit } = stream;
    stream.emit = function (type, ...values) {
      if (type === 'data') writeSync(log, format('%s', values[0]));
      return emit.call(this, type, ...values);
    };
    report.end();
    return stream;
  };
}
