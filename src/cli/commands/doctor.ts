import { resultVersion } from '../../views/result';
import { directoryOf, examples, hostOf, type Register } from '../command';
import { withCommonFlags, type CommonFlags } from '../flags';
import { diagnosisText } from '../render/diagnosis';

interface DoctorFlags extends CommonFlags {
  call: boolean;
  tests: boolean;
}

export const registerDoctor: Register = (program, { terminal, exit }) => {
  const command = program.command('doctor').description('test each seat, git and the test command');
  withCommonFlags(command, { startsRun: false })
    .option('--no-call', 'do not call the seats (a call holds none of your code)')
    .option('--no-tests', 'name the test command without running it')
    .addHelpText('after', examples('panda doctor', 'panda doctor --no-call --test-command "make test"'))
    .action(async (flags: DoctorFlags) => {
      const { diagnose } = await import('../../runtime/doctor');
      // Ctrl-C simply ends the process: nothing is recorded, and its children are killed with it.
      const diagnoses = await diagnose(directoryOf(flags), hostOf(terminal), {
        callSeats: flags.call,
        runTests: flags.tests,
        checks: { testCommands: flags.testCommand, junitXml: flags.junitXml },
        signal: new AbortController().signal,
      });
      const failed = diagnoses.some(({ state }) => state === 'failed');
      if (flags.json)
        terminal.json({ schema_version: resultVersion, status: failed ? 'failed' : 'ok', diagnoses });
      else terminal.print(diagnoses.map((diagnosis) => diagnosisText(diagnosis, terminal.style)).join('\n'));
      exit(failed ? 1 : 0);
    });
};
