import { resultVersion } from '../../views/result';
import { settingsText } from '../../views/settings-text';
import { examples, openSession, type Register } from '../command';
import { repeated, type Flags } from '../flags';
import { confirm } from '../questions';
import { diagnosisText } from '../render/diagnosis';
import { indented, plain } from '../render/style';

export const registerInit: Register = (program, { terminal, exit }) => {
  program
    .command('init')
    .description("find and try the project's commands, and offer to save them (optional)")
    .option('--workspace <dir>', 'the project (default: the current folder)')
    .option('--test-command <command>', 'a check to try; repeatable (default: detected)', repeated)
    .option('--junit-xml <glob>', 'JUnit reports that the checks write; repeatable', repeated)
    .option('-y, --yes', 'save without asking')
    .option('--json', 'print one JSON object; progress goes to stderr')
    .addHelpText('after', examples('panda init', 'panda init --test-command "make test" --yes'))
    .action(async (flags: Flags) => {
      const { panda } = await openSession(flags, terminal);
      // Ctrl-C simply ends the process: nothing is recorded, and its children are killed with it.
      const { proved, diagnoses, file, settings } = await panda.proveProject(
        { testCommands: flags.testCommand, junitXml: flags.junitXml },
        { onSteps: (labels) => terminal.progress(labels) },
      );
      const show = (text: string): void => {
        if (!flags.json) terminal.print(text);
      };
      show(diagnoses.map((each) => diagnosisText(each, terminal.style)).join('\n'));

      const isNews = Object.keys(settings).length > 0;
      if (isNews) show(`\nFor ${plain(file)}:\n${indented(plain(settingsText(settings)))}\n`);
      const mayAsk = terminal.interactive && !flags.json;
      const saved = isNews && (flags.yes === true || (mayAsk && (await confirm('Save that?', terminal))));
      if (saved) await panda.saveSettings(settings);

      if (flags.json) {
        const status = proved ? 'ok' : 'failed';
        terminal.json({ schema_version: resultVersion, status, diagnoses, file, settings, saved });
      } else if (saved) show(`Saved. Commit ${plain(file)} to put it in force.`);
      else if (!proved) show('\nNothing was saved.');
      else
        show(
          isNews
            ? 'Nothing was saved. To save it, run this again with --yes.'
            : '\nThere is nothing new to save.',
        );
      exit(proved ? 0 : 1);
    });
};
