import { afterAll, afterEach, beforeEach } from 'vitest';
import type { Editor } from '../pages/editor';
import { openWindow } from './window';

let open: Editor | null = null;
let spoiled = false;

/** Closes the window before it, so that a file's tests can share one or each take their own. */
export async function useWindow(...args: Parameters<typeof openWindow>) {
  await open?.close();
  open = null;
  return (open = await openWindow(...args));
}

// Tests that share a window build on each other, so after a failure the rest could only wait and fail too.
beforeEach(({ skip }) => skip(spoiled, 'an earlier test in this window failed'));
afterEach(async ({ task }) => {
  if (task.result?.state !== 'fail') return;
  spoiled = true;
  await open?.screenshot(`failed ${task.name}`);
});
afterAll(() => open?.close());
