// A test that fails often skips the line that closes its server, and the runner then never exits.

const graceMs = 3000;
const ownProgram = /node_modules[\\/](\.bin[\\/])?(_?mocha|jest(-cli)?|react-scripts)([\\/]|$)/;

// Taken now, because tests replace them with mocks.
const later = setTimeout;
const exit = process.exit.bind(process);
const isRunnersOwn = ownProgram.test(process.argv[1] ?? '');

/** For a failed run, after its teardown. A program that only calls the runner may have more to do, and is left alone. */
export function endIfLingering(): void {
  if (isRunnersOwn) later(() => exit(1), graceMs).unref();
}
