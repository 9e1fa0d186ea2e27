export { evaluate } from './attempts/evaluate';
export { writeReport } from './report/write-report';
export { auditTasks } from './tasks/audit';
export { importCommits } from './tasks/import-commits';
export { loadTasks } from './tasks/task';
