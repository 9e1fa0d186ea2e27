// What each figure of a report means. The report ends with these.

export const definitions = [
  'A candidate is one written change. A figure that the data cannot give is "not measured", and null in JSON.',
  'False-ready rate: attempts that claimed ready and were not solved, of those that claimed ready. An arm can lower it by claiming less. An agent cannot test its last write, so the rate over claims whose visible tests pass is the harder comparison for Panda.',
  'Solve rate: solved attempts, of all. Solved but withheld: attempts with no claim, of those solved.',
  'pass^k: the chance that k attempts at a task are all solved, C(solved, k) / C(attempts, k), as a mean over tasks.',
  '95% interval: a percentile bootstrap with 10,000 resamples of whole tasks. At 0% or 100%, the exact binomial bound with each task as one trial. It is too narrow when there are few tasks.',
  "Difference: the arm's rate less the baseline's, over the pairs that both finished. The baseline is the single agent with the same seats, or else the first arm shown.",
  'Exact McNemar p: two-sided, on the tasks where the arm had more, or fewer, such attempts than the baseline. A task counts once. The p-values are not corrected for the number of comparisons.',
  'Baseline failures solved: pairs that the arm solved, of those that the baseline failed. Baseline successes lost: the reverse.',
  'Blocker precision: unsolved candidates, of those that the review held back. Blocker recall: those held back, for any fault, of the unsolved ones that it saw.',
  'False blockers: candidates held back, of the solved ones that the review saw. Hidden tests miss faults too, so some of these are right.',
  "Finding precision: findings rated valid, of those rated valid or invalid. Finding recall: candidates with a valid finding, of the unsolved ones that were reviewed. A finding takes the majority's label, and a tie counts as neither. The sample is drawn equally from each stratum of arm and outcome, and weighted by its size.",
  "Validated findings per 1,000 tokens: distinct findings rated valid, over all the arm's tokens.",
  'False repairs: repairs of a candidate that was already solved, of all repairs. Repair regressions: those after which a grading test that had passed no longer does.',
  'Stalls: attempts in which repairs made no progress, went back to earlier code or changed nothing, of all attempts.',
  "Latency: the time in the engine's steps, without the first set-up and the grading. Cost, tokens and calls are means over attempts, and need every seat to report them.",
];
