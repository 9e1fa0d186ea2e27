// Answers the hooks that find the checkout as they left it, without loading the engine.
import { workspaceHome } from '../../journal/home';
import { glanceAt } from '../../workspace/glance';
import { joinRulings, type HookCall, type Ruling } from './hook-call';
import { afterIdleTurn, afterRest } from './turns';
import { readStored, watchFile, writeWatchFile } from './watch-file';
import type { Watch } from './watch-record';

/** Undefined where more than a glance is needed. */
export async function answerAtOnce(
  { project, cwd, host, session }: HookCall,
  event: 'prompt' | 'stop',
): Promise<Ruling | undefined> {
  const glances = await Promise.all([...new Set([project, cwd])].map((each) => glanceAt(each, host.env)));
  const moved = new Map<string, { watch: Watch; said: Ruling }>();
  for (const glance of glances) {
    if (!glance?.mark) return undefined;
    const file = watchFile(workspaceHome(host.env, glance.root), session);
    // Only this version writes a mark, so a record that has the right one needs no further validation.
    const stored = readStored(file) as Watch | null;
    if (stored?.mark !== glance.mark || !stored.pin || !stored.rested) return undefined;
    const pin = { ...stored.pin, time: Math.floor(Date.now() / 1000) };
    const watch =
      event === 'stop'
        ? afterIdleTurn(stored, pin)
        : stored.state === 'working'
          ? { ...stored, news: undefined }
          : { ...afterRest(stored, pin, stored.rested, true), mark: glance.mark };
    if (!watch) return undefined;
    moved.set(file, { watch, said: stored.news ?? null });
  }
  for (const [file, { watch }] of moved) writeWatchFile(file, watch);
  return joinRulings([...moved.values()].map(({ said }) => said));
}
