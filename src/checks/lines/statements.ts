import type { Split } from '../../core/gate/check-run';
import type { Pin } from '../../core/gate/line-record';
import { pathMatcher } from '../../core/paths';
import type { ChangeRequest } from '../../ports/checks';
import type { ChangedLines, Statement } from '../../ports/lines';
import { isDescription, lastLineOf, lineOf } from '../../toolchains/shapes';
import { toolchainOf } from '../../toolchains/source';
import { nodesOf, withTree, type Node } from '../../toolchains/syntax';
import { readEditsAcrossMoves } from '../hints/added-lines';
import { changedProgram } from '../program';

const mostFiles = 300;

const linesFrom = (first: number, last: number): number[] =>
  Array.from({ length: last - first + 1 }, (_, index) => first + index);

/** The statements of the program that a change adds or edits, by how each file can be watched. */
export async function changedLines(
  request: ChangeRequest,
  split: Split,
  pinned?: Pin,
): Promise<ChangedLines> {
  const { trees, snapshot, rules } = request;
  const isExempt = pathMatcher(rules.no_check_paths);
  const paths = changedProgram(request, split).filter((path) => !isExempt(path));
  const lines: ChangedLines = {
    watched: [],
    marked: [],
    unmeasured: paths.slice(mostFiles).map((path) => ({ path, why: `More than ${mostFiles} files changed` })),
  };
  // Against the tree with the new tests, tests inside source files are not part of the difference.
  const edits = await readEditsAcrossMoves(request, split.new_tests_tree, paths.slice(0, mostFiles));
  const wanted = pinned
    ? [{ path: pinned.path, changed: linesFrom(pinned.line_start, pinned.line_end) }]
    : edits.map(({ path, added }) => ({
        path,
        changed: added.filter(({ text }) => /\w/.test(text)).map(({ line }) => line),
      }));
  for (const { path, changed } of wanted) {
    if (changed.length === 0) continue;
    const { coverage, syntax } = toolchainOf(path) ?? {};
    const grammar = syntax?.grammar(path);
    const text = await trees.read(snapshot, path);
    if (!coverage || !grammar || text === null) {
      lines.unmeasured.push({ path, why: `Panda cannot measure ${path.slice(path.lastIndexOf('.'))} files` });
      continue;
    }
    const statements = await withTree(grammar, text, (root) =>
      changedStatements(root, coverage.statements(root), new Set(changed)),
    );
    if (statements.length === 0) continue;
    const file = { path, text, statements };
    if (coverage.mark) lines.marked.push({ ...file, markedText: coverage.mark(file, lines.marked.length) });
    else lines.watched.push(file);
  }
  return lines;
}

function changedStatements(root: Node, nodes: Node[], added: Set<number>): Statement[] {
  const remarks = nodesOf(root, 'comment', 'line_comment', 'block_comment', 'expression_statement')
    .filter((node) => node.type !== 'expression_statement' || isDescription(node))
    .filter((node) => !node.previousSibling || lastLineOf(node.previousSibling) < lineOf(node));
  const remarked = new Set(remarks.flatMap((node) => linesFrom(lineOf(node), lastLineOf(node))));
  const firsts = nodes
    .filter((node) => !isDescription(node) && !node.hasError)
    .sort((a, b) => a.startIndex - b.startIndex)
    .filter((node, index, all) => node.startPosition.row !== all[index - 1]?.startPosition.row);

  const statements: Statement[] = [];
  let adjoins = false;
  for (const [index, node] of firsts.entries()) {
    const next = firsts[index + 1];
    const line = lineOf(node);
    const last = Math.min(lastLineOf(node), next ? lineOf(next) - 1 : Infinity);
    const changed = linesFrom(line, last).filter(
      (each) => added.has(each) && (each === line || !remarked.has(each)),
    );
    const [start, end, holder] = [node.startIndex, node.endIndex, node.parent?.type ?? ''];
    if (changed.length > 0)
      statements.push({
        line,
        column: node.startPosition.column,
        last,
        changed,
        start,
        end,
        holder,
        adjoins,
      });
    adjoins = changed.length > 0;
  }
  return statements;
}
