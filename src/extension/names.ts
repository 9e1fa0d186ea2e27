export const panelType = 'panda.run';
export const snapshotScheme = 'panda-snapshot';
export const lastRunKey = 'lastRun';
export const hasFindingsKey = 'hasFindings';
export const automaticSetting = 'panda.automaticCheck';

export const treeIds = ['current', 'change', 'findings', 'anchors', 'history'] as const;
export type TreeName = (typeof treeIds)[number];
