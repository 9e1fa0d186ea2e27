import { clipped, count, listed } from '../../core/wording';
import { armNames, baselineArm, type ArmName } from '../attempts/arms';
import type { Attempt } from '../attempts/record';
import type { Setup } from '../attempts/setup';
import { compare, figuresOf, type Comparison, type Figures } from './figures';
import { ratersOf, unitsOf, type Raters, type Rating } from './ratings';
import { groupBy, type Finished, type Results } from './results';

/** One arm with one set-up. Two set-ups are never pooled. */
export interface Series extends Figures {
  name: string;
  arm: ArmName;
  setup_hash: string;
  scripted: boolean;
  versus: (Comparison & { baseline: string }) | null;
}

export interface Report extends Raters {
  schema_version: 1;
  /** Some seat was a script, so the figures test the harness and say nothing about a model. */
  harness_test: boolean;
  /** Audited tasks, and the others. */
  headline: Series[];
  research: Series[];
  setups: (Setup & { setup_hash: string })[];
  audits: { auditor: string; kind: string; dataset_revision: string; tasks: number }[];
  infrastructure_failures: { task: string; arm: ArmName; cause: string; made_up: boolean }[];
  notes: string[];
}

const isScripted = ({ setup }: Attempt): boolean => setup.seats.some(({ scripted }) => scripted);

export function buildReport(results: Results, allRatings: Rating[]): Report {
  const { finished, failures } = results;
  const items = new Set(unitsOf(finished).flatMap((unit) => unit.items.map(({ item_id }) => item_id)));
  const ratings = allRatings.filter(({ item_id }) => items.has(item_id));
  const setups = new Map(finished.map(({ setup_hash, setup }) => [setup_hash, { setup_hash, ...setup }]));
  const seriesFor = (audited: boolean): Series[] =>
    seriesOf(
      finished.filter(({ audit }) => (audit !== null) === audited),
      ratings,
      setups.size > 1,
    );
  const audits = [
    ...new Map(finished.flatMap(({ task, audit }) => (audit ? [[task, audit] as const] : []))).values(),
  ];
  const trials = new Set(finished.map(({ trial_id }) => trial_id));
  return {
    schema_version: 1,
    harness_test: [...finished, ...failures].some(isScripted),
    headline: seriesFor(true),
    research: seriesFor(false),
    setups: [...setups.values()],
    audits: [
      ...groupBy(audits, (audit) => JSON.stringify([audit.auditor, audit.dataset_revision])).values(),
    ].flatMap(([first, ...rest]) =>
      first
        ? {
            auditor: first.auditor,
            kind: first.auditor_kind,
            dataset_revision: first.dataset_revision,
            tasks: rest.length + 1,
          }
        : [],
    ),
    ...ratersOf(ratings),
    infrastructure_failures: failures.map(({ task, arm, trial_id, infrastructure_failure }) => ({
      task,
      arm,
      cause: clipped(infrastructure_failure ?? '', 300),
      made_up: trials.has(trial_id),
    })),
    notes: notesOn(results, allRatings.length - ratings.length),
  };
}

function seriesOf(attempts: Finished[], ratings: Rating[], severalSetups: boolean): Series[] {
  const groups = armNames.flatMap((arm) =>
    [
      ...groupBy(
        attempts.filter((attempt) => attempt.arm === arm),
        ({ setup_hash }) => setup_hash,
      ),
    ]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([setup_hash, own]) => ({
        name: severalSetups ? `${arm} (${setup_hash.slice(0, 6)})` : arm,
        ...{ arm, setup_hash, own, scripted: own.some(isScripted) },
      })),
  );
  return groups.map(({ own, ...series }) => {
    const peers = groups.filter(({ scripted }) => scripted === series.scripted);
    const baseline =
      peers.find(({ arm, setup_hash }) => arm === baselineArm && setup_hash === series.setup_hash) ??
      peers[0];
    const comparison = baseline && baseline.own !== own ? compare(own, baseline.own) : null;
    return {
      ...series,
      ...figuresOf(own, ratings),
      versus: baseline && comparison ? { baseline: baseline.name, ...comparison } : null,
    };
  });
}

function notesOn(
  { finished, failures, duplicates, superseded, unreadable }: Results,
  strayRatings: number,
): string[] {
  const series = [...groupBy(finished, ({ arm, setup_hash }) => arm + setup_hash).values()];
  const pairs = new Set(finished.map(({ pair_id }) => pair_id)).size;
  const shards = new Set([...finished, ...failures].map(({ shard }) => shard));
  const missing = [...new Set([...shards].map((shard) => Number(shard.split('/')[1])))]
    .flatMap((total) => Array.from({ length: total }, (_, index) => `${index + 1}/${total}`))
    .filter((shard) => !shards.has(shard));
  const programs = finished
    .flatMap(({ setup }) => setup.seats)
    .filter(({ backend, scripted }) => backend === 'command' && !scripted);
  return [
    missing.length > 0 && `No attempt was found from shard ${listed(missing, 20)}.`,
    series.some((own) => own.length < pairs) &&
      'The arms did not all finish the same trials. Compare them by the paired figures, which use only those that both finished.',
    programs.length > 0 &&
      `Panda cannot tell whether a model is behind these programs: ${listed(programs.map(({ name }) => name))}. If none is, set "scripted": true on the seat.`,
    duplicates > 0 && `Left out: ${count(duplicates, 'further result')} of trials that already had one.`,
    superseded > 0 && `Left out: ${count(superseded, 'result')} on an earlier version of a task.`,
    unreadable.length > 0 && `Left out as torn or damaged: ${listed(unreadable)}.`,
    strayRatings > 0 &&
      `Left out: ${count(strayRatings, 'rating')} of findings that are not in these results.`,
  ].filter((note) => note !== false);
}
