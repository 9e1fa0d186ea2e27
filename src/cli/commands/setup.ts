import { seatLabel } from '../../core/contract';
import { InputError } from '../../core/errors';
import { listed } from '../../core/wording';
import type { Profile } from '../../runtime/profile';
import type { Offer, SeatSettings } from '../../runtime/setup';
import { resultVersion } from '../../views/result';
import { examples, type Register } from '../command';
import { repeated, withCommonFlags } from '../flags';
import { plain, type Style } from '../render/style';
import type { Terminal } from '../terminal';

interface SetupFlags {
  seat?: string[];
  server?: string[];
  yes?: boolean;
  json?: boolean;
}

/** Loaded on use, so that other commands do not pay for it. */
const loadSetup = (): Promise<typeof import('../../runtime/setup')> => import('../../runtime/setup');

export const registerSetup: Register = (program, { terminal, exit }) => {
  const command = program
    .command('setup')
    .description('find the models that you have, and choose the reviewers');
  withCommonFlags(command, { startsRun: false })
    .option('--yes', 'save the proposed panel without asking')
    .option('--seat <name[:model]>', 'save exactly these reviewers; repeatable', repeated)
    .option(
      '--server <url>',
      'look for a model server there, not on the usual local ports; repeatable',
      repeated,
    )
    .addHelpText('after', examples('panda setup', 'panda setup --seat claude --seat ollama:qwen3-coder'))
    .action(async (flags: SetupFlags) => exit(await setUp(flags, terminal)));
};

async function setUp(flags: SetupFlags, terminal: Terminal): Promise<number> {
  const setup = await loadSetup();
  const { profilePath, saveProfile } = await import('../../runtime/profile');
  const env = { ...terminal.env, ...(flags.server && { PANDA_LOCAL_SERVERS: flags.server.join(',') }) };
  const current = await setup.currentProfile(env);
  terminal.progress(['Looking for coding CLIs, keys and local servers']);
  const offers = setup.withOwnSeats(await setup.discoverSeats({ env }), current);
  const proposal = setup.proposeProfile(offers, current);
  const usable = offers.some(({ ready }) => ready);
  const asks = terminal.interactive && usable && !flags.yes && !flags.json && !flags.seat;
  const [show, style] = asks
    ? [terminal.say.bind(terminal), terminal.sayStyle]
    : [terminal.print.bind(terminal), terminal.style];
  const tell = (text: string): void => {
    if (!flags.json) show(text);
  };

  let chosen: Profile | null = flags.yes ? proposal : null;
  if (flags.seat) {
    chosen = setup.withReviewers(
      current,
      flags.seat.map((word) => setup.seatNamed(word, offers)),
    );
  } else {
    tell(`${offersText(offers, style)}\n\n`);
  }
  if (asks) {
    if (proposal.agents.length > 0) tell(`${await panelText(proposal, style)}\n\n`);
    const reviewers = await askForReviewers(offers, proposal, terminal);
    chosen = reviewers === proposal.agents ? proposal : reviewers && setup.withReviewers(current, reviewers);
  }
  if (chosen?.agents.length === 0) {
    const remedy = usable
      ? 'Name a seat and its model with --seat NAME:MODEL.'
      : 'Sign in to Claude Code, Codex or OpenCode, set an API key, or start a local model server.';
    throw new InputError(
      'no_seat',
      `There is no seat to propose. ${remedy} "panda check" works without one.`,
    );
  }

  const file = profilePath(env);
  if (chosen) await saveProfile(env, chosen);
  const profile = chosen ?? proposal;
  if (flags.json)
    terminal.json({
      schema_version: resultVersion,
      status: chosen ? 'saved' : 'proposed',
      path: file,
      profile,
      found: offers,
    });
  if (profile.agents.length > 0 && (!asks || (chosen && chosen !== proposal)))
    tell(`${await panelText(profile, style)}\n\n`);
  if (chosen) tell(`Saved to ${plain(file)}. Test the seats with "panda doctor".`);
  else if (!usable)
    tell(
      'No model is ready to review. Set up one of these, then run this again. "panda check" works without one.',
    );
  else
    tell(`Nothing was saved.${asks ? '' : ' Add --yes to save this, or choose with --seat NAME[:MODEL].'}`);
  return asks && !chosen ? 1 : 0;
}

/** The proposal's own list if the user takes it, and null if they give up. */
async function askForReviewers(
  offers: Offer[],
  proposal: Profile,
  terminal: Terminal,
): Promise<SeatSettings[] | null> {
  const ready = offers.filter((offer) => offer.ready);
  const proposed = proposal.agents.length > 0;
  const question = `${proposed ? 'Save this? [y]es, [n]o, or' : 'Give'} the numbers of the reviewers that you want:`;
  for (;;) {
    const answer = await terminal.ask(question);
    if (answer === null || /^no?$/i.test(answer)) return null;
    if (proposed && /^y(es)?$/i.test(answer)) return proposal.agents;
    const picked = answer.split(/[\s,]+/).map((word) => ready[Number(word) - 1]);
    if (!picked.every((offer) => offer !== undefined)) continue;
    const reviewers: SeatSettings[] = [];
    for (const offer of picked) {
      const seat = await askForModel(offer, terminal);
      if (!seat) return null;
      reviewers.push(seat);
    }
    return reviewers;
  }
}

async function askForModel(offer: Offer, terminal: Terminal): Promise<SeatSettings | null> {
  const { modelsOf, needsModel } = await loadSetup();
  if (!needsModel(offer) && offer.models.length < 2) return offer.settings;
  const models = await modelsOf(offer, terminal);
  if (models.length > 0) terminal.say(plain(`${offer.label} has: ${listed(models, 40)}`));
  const usual = offer.settings.model;
  for (;;) {
    const answer = await terminal.ask(plain(`Which model of ${offer.label}?${usual ? ` [${usual}]` : ''}`));
    if (answer === null) return null;
    const model = answer === '' ? usual : answer;
    if (model) return { ...offer.settings, model };
  }
}

function offersText(offers: Offer[], style: Style): string {
  const width = Math.max(...offers.map(({ settings }) => settings.name.length));
  const line = ({ label, detail, settings }: Offer): string =>
    plain(`${settings.name.padEnd(width)}  ${label}: ${detail}`);
  const groups = {
    Ready: offers
      .filter(({ ready }) => ready)
      .map((offer, index) => `${String(index + 1).padStart(3)}  ${line(offer)}`),
    'Not set up': offers.filter(({ ready }) => !ready).map((offer) => style.dim(`     ${line(offer)}`)),
  };
  return Object.entries(groups)
    .flatMap(([heading, lines]) => (lines.length > 0 ? [style.bold(heading), ...lines] : []))
    .join('\n');
}

async function panelText({ agents, implementer }: Profile, style: Style): Promise<string> {
  const { identify } = await loadSetup();
  const line = (settings: SeatSettings): string => {
    const seat = identify(settings);
    return plain(
      `     ${seatLabel(seat)} (${seat.family}, ${settings.model ?? 'its default model'}); code goes to ${seat.destination}`,
    );
  };
  return [
    style.bold('Reviewers'),
    ...agents.map(line),
    ...(implementer ? [style.bold('Writer'), line(implementer)] : []),
  ].join('\n');
}
