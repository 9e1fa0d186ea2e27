import type { Accounts, ChangeRequest, Observed } from '../../ports/checks';
import { splitChange } from '../split/split';
import { findBuilds } from './builds';
import { openChange } from './change';
import { compareDependencies } from './dependencies';
import { findHolders } from './holders';
import { findLeftOut } from './left-out';
import { findMissing } from './missing';
import { findUndeclared } from './undeclared';
import { findUnrun } from './unrun';

export async function account(request: ChangeRequest, given: Observed): Promise<Accounts> {
  const change = await openChange(request);
  const holders = await findHolders(change, given);
  const split = holders.found.size > 0 ? await splitChange(request, holders.found) : undefined;
  const observed = { ...given, split: split ?? given.split };
  const dependencies = await compareDependencies(change, observed);
  return {
    split,
    gaps: [...holders.gaps, ...dependencies.gaps, ...(await findLeftOut(change))],
    ...(await findUnrun(change, observed)),
    builds: await findBuilds(change, observed),
    undeclared: await findUndeclared(change, observed),
    missing: await findMissing(change, observed),
    borrowed: dependencies.borrowed,
  };
}
