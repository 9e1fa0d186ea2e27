import type { FromPanel } from '../src/views/messages';

declare function acquireVsCodeApi(): { postMessage(message: FromPanel): void; setState(state: object): void };

const editor = acquireVsCodeApi();

// The editor brings a webview back after a reload only if it has some state.
editor.setState({});

export function send(message: FromPanel): void {
  editor.postMessage(message);
}
