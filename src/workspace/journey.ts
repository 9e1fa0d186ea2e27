// Reads what has happened in git since a pin. `core/agent-change.ts` says what it means.
import type { Commit, Journey, Pin, Position } from '../core/agent-change';
import { splitRecords } from './git/command';
import type { Store } from './git/store';

const identity = '%ae %at %s';
const makes = /^(commit|revert|cherry-pick|am)\b|: Merge made by/;
const mostEntries = 500;
/** A repository with no commit or no reflog makes git fail, and has nothing to tell. */
const allow = [1, 128];

const lines = (text: string): string[] => text.split('\n').filter(Boolean);

async function madeHere({ user }: Store): Promise<{ id: string; identity: string; time: number }[]> {
  const format = `--format=%H%x00%gd%x00%gs%x00${identity}`;
  const log = await user.text(
    ['log', '-g', `-${mostEntries}`, '--no-show-signature', '--date=unix', format, 'HEAD', '--'],
    { allow },
  );
  return lines(log).flatMap((line) => {
    const [id = '', entry = '', action = '', who = ''] = line.split('\0');
    return makes.test(action) ? [{ id, identity: who, time: Number(/\d+/.exec(entry)?.[0]) }] : [];
  });
}

export async function readPosition(store: Store): Promise<Position> {
  const time = Math.floor(Date.now() / 1000);
  const [refs, head, made] = await Promise.all([
    store.user.text(['for-each-ref', '--format=%(objectname) %(refname) %(HEAD)', 'refs/heads']),
    store.user.text(['rev-parse', '--verify', '--quiet', 'HEAD'], { allow }),
    madeHere(store),
  ]);
  const branches = lines(refs).map((line) => line.split(' '));
  return {
    head: head || null,
    branch: branches.find(([, , mark]) => mark === '*')?.[1] ?? null,
    tips: [...new Set([head, ...branches.map(([id = '']) => id)])].filter(Boolean),
    made: made.slice(0, 50).map(({ id }) => id),
    time,
  };
}

export async function readJourney(store: Store, pin: Pin): Promise<Journey> {
  const { user } = store;
  const now = await readPosition(store);
  const made = now.made.some((id) => !pin.made.includes(id)) ? await madeHere(store) : [];
  const fresh = made.filter(({ id, time }) => time >= pin.time && !pin.made.includes(id));
  if (now.head === pin.head && fresh.length + pin.unjudged.length === 0)
    return { now, commits: [], madeHere: [], isRewound: false };

  const input = [now.head, pin.head, ...now.tips, ...pin.tips.map((tip) => `^${tip}`)]
    .filter(Boolean)
    .join('\n');
  const [all, published, committer, fork] = await Promise.all([
    user.text(
      [
        'log',
        '--ignore-missing',
        '--no-show-signature',
        '--topo-order',
        '--stdin',
        `--format=%H%x00%P%x00%at%x00%ce%x00${identity}`,
      ],
      { input: `${input}\n`, allow },
    ),
    user.text(
      ['log', '--no-show-signature', '--remotes', `--max-age=${pin.time}`, `--format=${identity}`, '--'],
      { allow },
    ),
    user.text(['var', 'GIT_COMMITTER_IDENT'], { allow }),
    pin.head && now.head ? user.text(['merge-base', pin.head, now.head], { allow }) : '',
  ]);
  const remote = new Set(lines(published));
  const commits = lines(all).map((line): Commit => {
    const [id = '', parents = '', authored, email = '', who = ''] = line.split('\0');
    const isLocal = !remote.has(who) && committer.includes(`<${email}>`);
    return {
      id,
      parents: parents.split(' ').filter(Boolean),
      identity: who,
      authored: Number(authored),
      isLocal,
    };
  });
  const isRewound =
    pin.head !== null && fork !== pin.head && (await bringsOnly(store, pin.head, now.head, commits));
  return { now, commits, madeHere: fresh.map((each) => each.identity), isRewound };
}

async function bringsOnly(
  { user }: Store,
  from: string,
  to: string | null,
  commits: Commit[],
): Promise<boolean> {
  const known = new Set(commits.map(({ id }) => id));
  const brought = to === null ? '' : await user.text(['rev-list', to, `^${from}`, '--'], { allow });
  return lines(brought).every((id) => known.has(id));
}

/** The files that the stashes made since then hold, and those that these commits changed. */
export async function filesPutAway({ user }: Store, since: number, commits: string[]): Promise<string[]> {
  const stashes = lines(
    await user.text(['log', '-g', '--no-show-signature', '--format=%ct %H %P', 'refs/stash', '--'], {
      allow,
    }),
  )
    .map((line) => line.split(' '))
    .filter(([time]) => Number(time) >= since);
  // A stash's third parent holds its untracked files.
  const pairs = [
    ...commits,
    ...stashes.flatMap(([, id, head, , untracked]) => [`${id} ${head}`, untracked ?? []].flat()),
  ];
  if (pairs.length === 0) return [];
  const args = [
    'diff-tree',
    '--stdin',
    '--root',
    '-r',
    '-z',
    '--name-only',
    '--no-commit-id',
    '--no-renames',
  ];
  return splitRecords(await user.bytes(args, { input: `${pairs.join('\n')}\n` }));
}
