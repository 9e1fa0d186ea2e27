/** The files that a run writes beside its journal. */
export const reportFiles = {
  summary: 'loop_summary.md',
  result: 'loop_report.json',
  trace: 'loop_trace.jsonl',
  preflight: 'panda_preflight.v2.json',
  implementation: 'panda_implementation_summary.json',
  implementationHash: 'panda_implementation_summary.sha256',
} as const;

export const gateFileOf = (reviewer: string): string => `gates/${reviewer}/panda_review_gate.v1.json`;
