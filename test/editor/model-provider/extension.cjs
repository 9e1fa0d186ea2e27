// A scripted provider behind the real `vscode.lm`. It reads one file through Panda's tools, then quotes it.
const vscode = require('vscode');

const model = {
  id: 'echo',
  name: 'Scripted echo',
  family: 'scripted',
  version: '1',
  maxInputTokens: 100_000,
  maxOutputTokens: 4000,
  capabilities: { toolCalling: true },
};

function respond(_model, messages, { tools }, progress) {
  const result = messages
    .flatMap(({ content }) => content)
    .find((part) => part instanceof vscode.LanguageModelToolResultPart);
  if (result) {
    progress.report(
      new vscode.LanguageModelTextPart(JSON.stringify({ answer: `I read: ${result.content[0].value}` })),
    );
  } else {
    const { name } = tools.find((tool) => tool.name.includes('read'));
    progress.report(new vscode.LanguageModelToolCallPart('call-1', name, { path: 'src/price.js' }));
  }
  return Promise.resolve();
}

exports.activate = () => {
  // Keys that arrive while this file is being saved, through the command that the keyboard uses.
  vscode.workspace.onWillSaveTextDocument(({ document, waitUntil }) => {
    if (document.uri.path.endsWith('/src/typed.txt'))
      waitUntil(vscode.commands.executeCommand('type', { text: 'mine ' }));
  });
  vscode.lm.registerLanguageModelChatProvider?.('scripted', {
    provideLanguageModelChatInformation: () => [model],
    provideLanguageModelChatResponse: respond,
    provideTokenCount: (_model, text) => Promise.resolve(JSON.stringify(text).length),
  });
};
