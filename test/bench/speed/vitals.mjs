// Preloaded into the CLI. On exit it writes the process's peak memory and the event loop's longest stall.
import { writeFileSync } from 'node:fs';
import { monitorEventLoopDelay } from 'node:perf_hooks';

const delays = monitorEventLoopDelay({ resolution: 5 });
delays.enable();
process.on('exit', () => {
  const vitals = { megabytes: process.resourceUsage().maxRSS / 1024, stall: delays.max / 1e6 };
  writeFileSync(process.env.PANDA_BENCH_VITALS, JSON.stringify(vitals));
});
