import { divideBySpans, insertion, removal, replaceSpans, type Divider, type Replacement } from '../divider';
import { commandsIn, soundsLikeTests, type Command } from './lists';

const registersTests =
  /^(add_test|enable_testing|set_tests_properties|\w+_(discover|add)_tests|\w*add_\w*test\w*)$/;
const describesTarget = /^(add_executable|add_dependencies|set_target_properties|target_\w+)$/;
/** Their arguments name the code too, such as the sources that a test is linked with. */
const listsCode = /^(add_executable|target_(sources|link_libraries))$/;

/** The commands that register tests, build their programs, or list them. */
function testCommands(commands: Command[]): Command[] {
  const programs = new Set(
    commands.flatMap(({ name, args: [target = '', ...sources] }) =>
      name === 'add_executable' && sources.some(soundsLikeTests) ? [target] : [],
    ),
  );
  return commands.filter(({ name, args }) => {
    const [first = '', second = ''] = args;
    if (describesTarget.test(name)) return programs.has(first);
    if (name === 'set_property') return first === 'TEST';
    if (name === 'include') return /^CTest$/i.test(first);
    if (name === 'foreach') return args.slice(1).some(soundsLikeTests);
    const lists =
      /^(set|option|add_subdirectory|list)$/.test(name) && soundsLikeTests(name === 'list' ? second : first);
    return lists || registersTests.test(name);
  });
}

const keyOf = ({ name, args }: Command): string =>
  `${name} ${args.find((word) => !/^(NAME|TEST|APPEND)$/.test(word)) ?? ''}`;

/** The set-up's command, with the code's own files and libraries in place of its own. */
function merged(incoming: Command, own: Command, setup: string): string {
  if (!listsCode.test(own.name)) return setup.slice(incoming.start, incoming.end);
  const [target = '', ...rest] = own.args;
  const tests = incoming.args.slice(1).filter(soundsLikeTests);
  return `${own.name}(${[target, ...rest.filter((word) => !soundsLikeTests(word)), ...tests].join(' ')})`;
}

export const listsDivider: Divider = {
  divide: (text) => divideBySpans(text, testCommands(commandsIn(text))),

  graft(code, setup) {
    const [ours, theirs] = [commandsIn(code), commandsIn(setup)];
    const [outgoing, incoming] = [new Set(testCommands(ours)), new Set(testCommands(theirs))];
    const changes: Replacement[] = [];
    // Conditions and loops matter, so each command goes where its namesake is, or after the last that had one.
    let last = -1;
    for (const command of theirs) {
      const at = ours.findIndex((each, index) => index > last && keyOf(each) === keyOf(command));
      const own = ours[at];
      if (own) last = at;
      if (!incoming.has(command)) continue;
      if (own) changes.push({ ...own, text: merged(command, own, setup) });
      else if (command.name === 'foreach') throw new Error('a loop over tests comes or goes');
      else changes.push(insertion(ours[last]?.end ?? 0, `\n${setup.slice(command.start, command.end)}\n`));
      if (own) outgoing.delete(own);
    }
    // A loop's end stays, so one that the set-up lacks is left to run over nothing.
    const dropped = [...outgoing].map((each) =>
      each.name === 'foreach' ? { ...each, text: 'foreach(none IN ITEMS)' } : removal(each),
    );
    return replaceSpans(code, [...changes, ...dropped]);
  },
};
