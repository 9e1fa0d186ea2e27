import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { draftSummary } from '../core/contract/implementation-summary';
import { judge } from '../core/decide/judge';
import { sha256 } from '../core/digest';
import { gateFileOf, reportFiles } from '../core/run/report-files';
import type { RunState } from '../core/run/state';
import { redactAll, type Redact } from '../core/secrets';
import { writeWhole } from '../system/write-whole';
import { markdownReport } from '../views/markdown-report';
import { jsonResult, reviewGates, traceText } from '../views/result';
import type { RunView } from '../views/run-view';
import { preflightFile } from './config/preflight-file';
import { requestOf } from './site';

/** What a run leaves beside its journal whenever it comes to rest. All of it can be made again from the journal. */
export async function writeReports(state: RunState, view: RunView, redact: Redact): Promise<void> {
  const shown = await redactAll(view, redact);
  const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
  const files = new Map<string, string>([
    [reportFiles.summary, markdownReport(shown)],
    [reportFiles.result, json(jsonResult(shown))],
    [reportFiles.trace, traceText(shown)],
  ]);
  for (const [reviewer, gate] of reviewGates(shown)) {
    files.set(gateFileOf(reviewer.replace(/[^\p{L}\p{N}_-]+/gu, '-')), json(gate));
  }
  const round = state.rounds.findLast(({ snapshot }) => snapshot === view.snapshot);
  if (round && view.rounds.length > 0 && state.measures[round.snapshot] && !state.contract.summary) {
    const summary = json(
      await redactAll(
        draftSummary(view.contract.objective, view.changes, judge(state, round).gate?.runs.current ?? null),
        redact,
      ),
    );
    files.set(reportFiles.implementation, summary);
    files.set(reportFiles.implementationHash, `${sha256(summary)}  ${reportFiles.implementation}\n`);
  }
  const request = requestOf(state);
  if (state.contract.goal === 'contract' && request) {
    files.set(reportFiles.preflight, json(preflightFile(state, view.status === 'approvable', request)));
  }

  await Promise.all(
    [...files].map(async ([name, content]) => {
      const file = path.join(view.directory, name);
      await mkdir(path.dirname(file), { recursive: true });
      await writeWhole(file, content, { fsync: false });
    }),
  );
}
