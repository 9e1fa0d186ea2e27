import type { Contract, SeatIdentity } from '../../core/contract';
import { cycleCeiling } from '../../core/contract/edit';
import { InputError } from '../../core/errors';
import type { RunRequest } from '../request';
import { noSeat, writerFor, type Bench } from './seating';
import type { Settings } from './settings';

/** What the run may write, and who writes it. `own` is the task's layer of the settings. */
export function authorityOf(
  request: RunRequest,
  bench: Bench,
  settings: Settings,
  own: Settings,
): { write: Contract['write']; writer: SeatIdentity | null; notes: string[] } {
  const none = { seat: null, first_draft: false, repair_checks: false, repair_findings: false, steps: [] };
  if (request.workflow === 'consult' || request.workflow === 'check')
    return { write: none, writer: null, notes: [] };

  const { auto_repair: repair, implement, review } = settings;
  const first_draft = implement?.enabled ?? false;
  const byModel = first_draft || repair?.enabled === true;
  // A task's own repair commands are its authority to run them. They give none to a model.
  const hasOwnSteps = (own.repair_steps?.length ?? 0) > 0;
  if (!byModel && !(hasOwnSteps && own.auto_repair?.enabled !== false)) {
    const notes = hasOwnSteps ? ['The repair steps will not run, because auto_repair.enabled is false.'] : [];
    return { write: none, writer: null, notes };
  }

  const steps = (settings.repair_steps ?? []).map(({ command, report_artifact }) => ({
    command,
    report_artifact: report_artifact ?? null,
  }));
  const writer = byModel ? writerFor(bench, repair?.backend) : null;
  if (!writer && (first_draft || steps.length === 0)) {
    throw noSeat(
      `This task needs an implementer to ${first_draft ? 'write' : 'repair'} the change, and the profile has none.`,
    ).advising('set_up_seats');
  }
  if (writer && !bench.standIn && request.options.privacyMode === 'advisory-summary') {
    throw new InputError(
      'privacy_mode',
      `Seat "${writer.name}" cannot write code without reading it, and advisory-summary sends no source. ` +
        'Use --privacy-mode full-context, or a task file without implement and auto_repair.',
    );
  }
  const repair_findings =
    first_draft ||
    repair?.allow_review_only_findings === true ||
    (review?.policy ?? 'unanimous') !== 'unanimous';
  return {
    write: { seat: writer?.name ?? null, first_draft, repair_checks: true, repair_findings, steps },
    writer,
    notes: [],
  };
}

/** The engine counts only cycles. The highest layer that sets any of the limits decides. */
export function cyclesOf(
  write: Contract['write'],
  policy: Contract['review']['policy'],
  layers: Settings[],
  maxIterations: number | undefined,
): number {
  const ceiling = write.repair_checks ? cycleCeiling(write.first_draft) : cycleCeiling(true);
  if (maxIterations !== undefined && maxIterations > ceiling) {
    throw new InputError(
      'bad_option',
      `--max-iterations is ${maxIterations}, past the ceiling of ${ceiling} for this task. Lower it.`,
    );
  }
  if (!write.repair_checks) return 1;

  const asked = layers.map(({ implement, stop_when: stop }) => {
    if (write.first_draft && implement?.max_attempts !== undefined) return implement.max_attempts;
    return Math.min(stop?.max_verification_cycles ?? Infinity, (stop?.max_repairs ?? Infinity) + 1);
  });
  const byDefault = policy === 'panel' ? 3 : write.first_draft && policy !== 'threshold' ? 6 : 2;
  return maxIterations ?? asked.findLast(Number.isFinite) ?? byDefault;
}
