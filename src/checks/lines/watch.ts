import path from 'node:path';
import type { Watch } from '../../ports/lines';
import { toolchains } from '../../toolchains/all';
import type { Attachment, Job } from '../../toolchains/runner';
import { toolchainOf } from '../../toolchains/source';

/** What makes one command record the changed lines that it runs. Trouble with that never reaches its result. */
export function watchLines(watch: Watch | undefined, job: Job): Attachment[] {
  return toolchains.flatMap((toolchain, index): Attachment[] => {
    const { coverage } = toolchain;
    const files = watch?.files.filter((file) => toolchainOf(file.path) === toolchain) ?? [];
    if (!watch || !coverage || files.length === 0) return [];
    // Beside the reporters' folder, which is taken out of what the tests inherit.
    const folder = path.join(path.dirname(job.hooks), `lines${index}`);
    const { files: own, ...attachment } = coverage.attach?.(files, folder, job) ?? {};
    return [
      {
        ...attachment,
        files: { ...own, [path.join(folder, 'records')]: '' },
        async collect(_, reports) {
          const reported = new Set(reports.flatMap(({ tests }) => tests.flatMap(({ file }) => file ?? [])));
          const unreadable = files.map((file) => ({
            path: file.path,
            ran: [],
            doubt: 'The record of what ran is damaged',
          }));
          watch.saw((await coverage.read(files, folder, job, [...reported]).catch(() => unreadable)) ?? []);
          return [];
        },
      },
    ];
  });
}
