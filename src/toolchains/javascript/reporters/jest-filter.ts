import { isWanted } from '../../reporting/report';

/** Jest 30 reads paths from the answer, and earlier versions read objects. */
export default function filter(files: string[]): Promise<{ filtered: (string | { test: string })[] }> {
  return Promise.resolve({ filtered: files.filter(isWanted).flatMap((test) => [test, { test }]) });
}
