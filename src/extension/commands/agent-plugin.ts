import * as vscode from 'vscode';
import { agentHostNames, agentHosts } from '../../runtime/plugin/agent-hosts';
import { pluginSourceKey, sourceOf } from '../carried-cli';
import { pickOne } from '../quick-input';
import type { Workbench } from '../workbench';

export async function refreshAgentPlugins(context: vscode.ExtensionContext): Promise<void> {
  const { refreshPlugins } = await import('../../runtime/plugin/install');
  await refreshPlugins(sourceOf(context), process.env);
  await context.globalState.update(pluginSourceKey, sourceOf(context));
}

export async function installAgentPlugin({ context, projects }: Workbench): Promise<void> {
  const agent = await pickOne(
    agentHosts.map((host) => ({ label: agentHostNames[host], host })),
    { title: 'Add Panda to a Coding Agent' },
  );
  if (!agent) return;
  const choice = await pickOne(
    [
      { label: 'Install', detail: 'The /panda skill and the MCP server.', hook: false },
      {
        label: 'Install with the Stop Hook',
        detail: 'Also runs your tests whenever the agent finishes a change, and sends it back if they fail.',
        hook: true,
      },
      {
        label: 'Install with the Stop Hook and Reviews',
        detail:
          'Also has your reviewers read its plans and changes, in projects where you have allowed that.',
        hook: true,
        review: true,
      },
      { label: 'Remove', detail: 'Takes all of it out again.', hook: null },
    ],
    { title: `Panda in ${agent.label}` },
  );
  if (!choice) return;

  const { installPlugin, removePlugin } = await import('../../runtime/plugin/install');
  const source = sourceOf(context);
  // The plugin serves every project, so it must not land in the state folder of an open sample.
  const env = { ...projects.environment(), PANDA_HOME: process.env.PANDA_HOME };
  const { hook, review } = choice;
  const lines = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: `Setting up ${agent.label}` },
    () =>
      hook === null
        ? removePlugin(agent.host, env)
        : installPlugin(agent.host, { source, hook, review }, env),
  );
  if (hook !== null) await context.globalState.update(pluginSourceKey, source);
  void vscode.window.showInformationMessage(lines.join(' '));
}
