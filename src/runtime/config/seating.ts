import { chooseSeats } from '../../core/advice';
import { modelOf, type Contract, type Reviewer, type SeatIdentity } from '../../core/contract';
import { InputError } from '../../core/errors';
import { count, listed } from '../../core/wording';
import { identify } from '../../seats/settings';
import { standInIdentity } from '../../seats/stand-in';
import { seatsOf, type Profile } from '../profile';
import type { RunOptions } from '../request';
import { nearest } from './schema-issues';
import type { Settings } from './settings';

type Candidate = SeatIdentity & { axis?: string; instructions?: string };
type Rules = Contract['review'];

const defaultAxes = ['security', 'performance', 'maintainability', 'project patterns'];
const usualPanelSize = 3;

/** The seats that a run can choose from. */
export interface Bench {
  agents: Candidate[];
  implementer: SeatIdentity | null;
  researcher: SeatIdentity | null;
  falsifier: SeatIdentity | null;
  all: SeatIdentity[];
  standIn: boolean;
}

export function benchOf(profile: Profile, options: RunOptions, settings: Settings): Bench {
  if (options.offline) {
    const { policy, threshold = 0, panel_size = usualPanelSize } = settings.review ?? {};
    const size = Math.max(policy === 'threshold' ? threshold : 0, policy === 'panel' ? panel_size : 2);
    const agents = Array.from({ length: Math.min(size, 16) }, (_, index) =>
      standInIdentity(`stand-in-${index + 1}`),
    );
    const implementer = standInIdentity('stand-in-writer');
    // A stand-in reads nothing, so its brief could only fail.
    return {
      agents,
      implementer,
      researcher: null,
      falsifier: null,
      all: [...agents, implementer],
      standIn: true,
    };
  }
  const names = profile.agents.map(({ name }) => name);
  const unknown = options.seats?.find((name) => !names.includes(name));
  if (unknown !== undefined) {
    const close = nearest(unknown, names);
    const remedy = names.length > 0 ? `Its reviewers are ${listed(names, 20)}.` : chooseSeats;
    throw noSeat(`The profile has no reviewer "${unknown}". ${close ? `Did you mean "${close}"?` : remedy}`);
  }
  const agents = profile.agents
    .filter(({ name }) => !options.seats?.length || options.seats.includes(name))
    .map((seat) => ({ ...identify(seat), axis: seat.axis, instructions: seat.instructions }));
  const [implementer = null, researcher = null, falsifier = null] = [
    profile.implementer,
    profile.researcher,
    profile.falsifier,
  ].map((seat) => seat && identify(seat));
  return {
    agents,
    implementer,
    researcher: researcher ?? implementer ?? agents[0] ?? null,
    falsifier,
    all: seatsOf(profile).map(identify),
    standIn: false,
  };
}

export function writerFor(bench: Bench, backend: SeatIdentity['backend'] | undefined): SeatIdentity | null {
  if (backend === undefined || bench.standIn) return bench.implementer;
  const seat = [bench.implementer, ...bench.all].find((candidate) => candidate?.backend === backend);
  if (seat) return seat;
  throw noSeat(
    `auto_repair.backend is "${backend}", and the profile has no such seat. Add one with "panda setup", or remove the key to use the implementer.`,
  );
}

/** Each policy is a setting of the same few fields. With no agents, the run goes without review. */
export function reviewRules(
  bench: Bench,
  settings: Settings,
  writer: SeatIdentity | null,
  chosenByName: boolean,
): { rules: Rules; notes: string[] } {
  const { policy = 'unanimous', ...review } = settings.review ?? {};
  const rules: Rules = {
    policy,
    reviewers: [],
    reviews_needed: 0,
    accepts_needed: 0,
    veto: 'open',
    adversarial: false,
    blocking: settings.stop_when?.blocking_findings ?? ['critical', 'major'],
    instructions: review.instructions ?? '',
    scores: review.scores ?? review.score_threshold !== undefined,
    score_threshold: review.score_threshold ?? 8,
    stand_in: bench.standIn,
  };
  if (bench.agents.length === 0) return { rules, notes: [] };

  const reviewers =
    policy === 'specialists'
      ? specialists(bench.agents, review.axes ?? [])
      : policy === 'panel'
        ? panelOf(bench.agents, review.panel_size ?? defaultSize(bench.agents, chosenByName))
        : bench.agents.map(reviewerFor);
  const called = bench.agents.filter(({ name }) => reviewers.some(({ seat }) => seat === name));
  const models = new Set(called.map(modelOf)).size;
  if (review.multi_model && !bench.standIn && models < 2) {
    throw badPanel('review.multi_model needs two distinct models, and the reviewers have one.').advising(
      'set_up_seats',
    );
  }
  const idle = bench.agents.filter((seat) => !called.includes(seat)).map(({ name }) => name);
  return {
    rules: { ...rules, reviewers, ...quorum(policy, reviewers.length, called, review.threshold, writer) },
    notes: [
      idle.length > 0 && `Not asked to review under the ${policy} policy: ${listed(idle)}.`,
      policy === 'panel' &&
        models < reviewers.length &&
        `The panel's ${reviewers.length} reviews come from ${models === 1 ? 'one model' : `${models} models`}, in separate calls. A model tends to repeat its own mistakes.`,
    ].filter((note) => typeof note === 'string'),
  };
}

function reviewerFor({ name, instructions }: Candidate): Reviewer {
  return { id: name, seat: name, axis: null, ...(instructions && { instructions }) };
}

function defaultSize({ length }: Candidate[], chosenByName: boolean): number {
  if (length === 1) return usualPanelSize;
  return chosenByName ? length : Math.min(length, usualPanelSize);
}

/** With too few seats, they are called again in turn. */
function panelOf(candidates: Candidate[], size: number): Reviewer[] {
  const seats = mostVaried(candidates, size);
  return seats.flatMap((seat, index) => {
    const reviewer = reviewerFor(seat);
    const calls = Math.ceil((size - index) / seats.length);
    if (calls === 1) return reviewer;
    return Array.from({ length: calls }, (_, nth) => ({
      ...reviewer,
      id: `${seat.name}#${nth + 1}`,
      call: nth + 1,
    }));
  });
}

function quorum(
  policy: Rules['policy'],
  calls: number,
  seats: SeatIdentity[],
  threshold: number | undefined,
  writer: SeatIdentity | null,
): Partial<Rules> {
  switch (policy) {
    case 'unanimous':
      return { reviews_needed: calls, accepts_needed: calls };
    case 'specialists':
      return { reviews_needed: calls };
    case 'panel':
      return { reviews_needed: 2, veto: 'checked', adversarial: true };
    case 'threshold': {
      const needed = threshold ?? Math.floor(calls / 2) + 1;
      if (needed > calls) {
        throw badPanel(
          `The threshold is ${needed}, and the run has ${count(calls, 'reviewer')}. Give a threshold from 1 to ${calls}, or add reviewers.`,
        );
      }
      requireDistinctFamilies(writer ? [writer, ...seats] : seats);
      return { reviews_needed: needed, accepts_needed: needed, veto: 'reproduced' };
    }
  }
}

/** A vote counts for little when the voters were trained alike, or one of them wrote the change. */
function requireDistinctFamilies(seats: SeatIdentity[]): void {
  for (const [index, seat] of seats.entries()) {
    const twin = seats.slice(0, index).find(({ family }) => family === seat.family);
    if (!twin) continue;
    const clash =
      twin.name === seat.name
        ? `"${seat.name}" would both write and review`
        : `"${twin.name}" and "${seat.name}" are both of the family "${seat.family}"`;
    throw badPanel(
      `The threshold policy needs the implementer and all reviewers to be of different families, and ${clash}. ` +
        'Replace one, set its "family" in the profile if that is wrong, or use another policy.',
    );
  }
}

function specialists(seats: Candidate[], given: string[]): Reviewer[] {
  const key = (axis: string): string =>
    axisOf(axis)
      .axis.toLowerCase()
      .replace(/[\s_-]+/g, ' ')
      .replace(/^project /, '');
  const axes = given.length > 0 ? given : [...defaultAxes, ...seats.flatMap(({ axis }) => axis ?? [])];
  const distinct = axes.filter(
    (axis, index) => axes.findIndex((other) => key(other) === key(axis)) === index,
  );
  const owns = ({ axis: own }: Candidate, axis: string): boolean =>
    own !== undefined && key(own) === key(axis);
  const free = seats.filter((seat) => !distinct.some((axis) => owns(seat, axis)));
  const pool = free.length > 0 ? free : seats;
  let turn = 0;
  return distinct.flatMap((axis) => {
    const seat = seats.find((candidate) => owns(candidate, axis)) ?? pool[turn++ % pool.length];
    if (!seat) return [];
    const described = [axis, ...(seat.axis && owns(seat, axis) ? [seat.axis] : [])].map(axisOf);
    const own = { ...described.find(({ focus }) => focus), axis: axisOf(axis).axis };
    return { ...reviewerFor(seat), id: `${seat.name}:${own.axis}`, ...own };
  });
}

/** Reads `NAME` or `NAME: what to look for`. */
function axisOf(given: string): { axis: string; focus?: string } {
  const [, axis, focus] = /^(.+?):\s+(\S.*)$/s.exec(given) ?? [];
  return axis && focus ? { axis, focus } : { axis: given };
}

/** New families first, then new models, in the profile's order. */
function mostVaried(seats: Candidate[], size: number): Candidate[] {
  const firstOfEach = (key: (seat: Candidate) => string): Candidate[] =>
    seats.filter((seat) => seats.find((other) => key(other) === key(seat)) === seat);
  const chosen = [...new Set([...firstOfEach(({ family }) => family), ...firstOfEach(modelOf), ...seats])];
  return seats.filter((seat) => chosen.indexOf(seat) < size);
}

/** The claim check is part of the panel policy, and off elsewhere unless asked for. */
export function falsifierRules(bench: Bench, settings: Settings, rules: Rules): Contract['falsifier'] {
  const asked = rules.reviewers.length === 0 ? 'off' : (settings.falsifier?.mode ?? 'off');
  const mode = rules.veto === 'checked' ? 'on_blocking_findings' : asked;
  const seats = [...(bench.falsifier ? [bench.falsifier] : []), ...bench.agents].map(({ name }) => name);
  return {
    mode,
    seats: mode === 'off' ? [] : [...new Set(seats)],
    max_runs_per_evidence: settings.falsifier?.max_runs_per_evidence ?? 1,
  };
}

export function noSeat(message: string): InputError {
  return new InputError('no_seat', message);
}

function badPanel(message: string): InputError {
  return new InputError('bad_panel', message);
}
