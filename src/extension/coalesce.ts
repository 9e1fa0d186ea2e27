export interface Coalesced {
  request(): void;
  dispose(): void;
}

/** However often it is requested, the work runs at most once in each interval, and never twice at once. */
export function coalesce(
  intervalMs: number,
  work: () => Promise<void> | void,
  onError: (error: unknown) => void,
): Coalesced {
  let timer: NodeJS.Timeout | undefined;
  let state: 'idle' | 'due' | 'working' | 'due_again' | 'disposed' = 'idle';
  const schedule = (): void => {
    state = 'due';
    timer = setTimeout(() => {
      state = 'working';
      void Promise.resolve().then(work).catch(onError).finally(finish);
    }, intervalMs);
  };
  const finish = (): void => {
    if (state === 'due_again') schedule();
    else if (state === 'working') state = 'idle';
  };
  return {
    request() {
      if (state === 'idle') schedule();
      else if (state === 'working') state = 'due_again';
    },
    dispose() {
      state = 'disposed';
      clearTimeout(timer);
    },
  };
}
