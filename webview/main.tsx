import '@vscode/codicons/dist/codicon.css';
import './styles/base.css';
import './styles/page.css';
import './styles/contract.css';
import './styles/verdict.css';
import { render } from 'preact';
import type { ToPanel } from '../src/views/messages';
import { send } from './editor';
import { Page } from './page';
import { Welcome } from './welcome';

const root = document.querySelector('#page') ?? document.body;

window.addEventListener('message', ({ data, origin }: MessageEvent<Partial<ToPanel>>) => {
  if (origin !== window.origin || data.page === undefined) return;
  render(data.page ? <Page key={data.page.run.id} page={data.page} /> : <Welcome />, root);
});
send({ type: 'ready' });
