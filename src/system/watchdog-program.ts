// Runs as a process of its own. No handler runs in Panda after SIGKILL, but the system closes its end of a
// pipe: this waits for that, and kills the trees that were left.
import { createInterface } from 'node:readline';
import { signalTree, type ProcessTree } from './process-tree';

const trees = new Map<string, ProcessTree>();

createInterface({ input: process.stdin })
  .on('line', (line) => {
    const { marker, tree } = JSON.parse(line) as { marker: string; tree: ProcessTree | null };
    if (tree) trees.set(marker, tree);
    else trees.delete(marker);
  })
  .on('close', () => {
    for (const tree of trees.values()) {
      for (let round = 0; round < 50 && signalTree(tree, 'SIGKILL').length > 0; round++);
    }
  });
