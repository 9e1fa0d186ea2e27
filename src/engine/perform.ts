import type { Step, StepOf } from '../core/run/step';
import type { StepContext } from '../ports/step-context';
import { apply } from './steps/apply';
import { approve } from './steps/approve';
import { check } from './steps/check';
import { checkPlan } from './steps/check-plan';
import { commit } from './steps/commit';
import { draft } from './steps/draft';
import { explainTests } from './steps/explain-tests';
import { falsify } from './steps/falsify';
import { markLines } from './steps/mark-lines';
import { measure } from './steps/measure';
import { observe } from './steps/observe';
import { probe } from './steps/probe';
import { proveCopy } from './steps/prove-copy';
import { reproduce } from './steps/reproduce';
import { research } from './steps/research';
import { review } from './steps/review';
import { reviewContract } from './steps/review-contract';
import { staticChecks } from './steps/static-checks';
import { trace } from './steps/trace';
import { tryNewTests } from './steps/try-new-tests';
import { write } from './steps/write';

const performers: { [Type in Step['type']]: (step: StepOf<Type>, context: StepContext) => Promise<void> } = {
  check_plan: checkPlan,
  research,
  draft,
  review_contract: reviewContract,
  approve,
  prove_copy: proveCopy,
  write,
  measure,
  check,
  trace,
  explain_tests: explainTests,
  static_checks: staticChecks,
  try_new_tests: tryNewTests,
  mark_lines: markLines,
  probe,
  review,
  falsify,
  reproduce,
  apply,
  observe,
  commit,
};

export function perform<Type extends Step['type']>(
  step: StepOf<Type> & { type: Type },
  context: StepContext,
): Promise<void> {
  return performers[step.type](step, context);
}
