import '@fontsource-variable/inter/wght.css';
import '@fontsource-variable/jetbrains-mono/wght.css';
import './ui/theme.css';
import './ui/controls.css';
import { createRoot } from 'react-dom/client';
import { listenForCommands } from './core/use-command';
import { fillSlots } from './core/slots';
import { App } from './app/shell/App';
import { SLOTS } from './app/slots';

fillSlots(SLOTS);
listenForCommands();
createRoot(document.getElementById('root') as HTMLElement).render(<App />);
