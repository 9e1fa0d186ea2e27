/**
 * Remembers the answers to the last few questions, for a while. A failure is not remembered, and an answer that
 * has lapsed is let go, so that an idle editor holds none.
 */
export function recentAnswers<T>(
  most: number,
  lifeMs: number,
): (key: string, work: () => Promise<T>) => Promise<T> {
  const answers = new Map<string, Promise<T>>();
  return async (key, work) => {
    const known = answers.get(key);
    // Whoever asked first may have been stopped, which is no answer for this caller.
    if (known) return known.catch(work);
    const answer = work();
    answers.set(key, answer);
    answer.catch(() => answers.get(key) === answer && answers.delete(key));
    setTimeout(() => answers.delete(key), lifeMs).unref();
    for (const old of [...answers.keys()].slice(0, -most)) answers.delete(old);
    return answer;
  };
}
