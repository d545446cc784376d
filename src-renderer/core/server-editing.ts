import type { ServerSettings } from '@shared/api/servers';
import type { ServerConfig } from '@shared/server-config';
import { create } from 'zustand';
import { engine } from './engine';
import { attempt } from './problems';

/** A setting that the editor can open on. */
export type EditorFocus = 'command' | 'cwd' | 'url' | 'headers' | 'tls';

export interface Editing extends ServerSettings {
  /** The name that it is saved or connected under. A new server has none. */
  previous?: string;
  focus?: EditorFocus;
}

export const useEditing = create<{ editing?: Editing }>(() => ({}));

export function editServer(name: string, focus?: EditorFocus): void {
  attempt(
    engine
      .serverSettings({ name })
      .then((settings) => useEditing.setState({ editing: { ...settings, previous: name, focus } })),
  );
}

export function editNewServer(server: ServerConfig = { name: '' }): void {
  useEditing.setState({ editing: { server, saved: false, open: false, missing: [] } });
}

export function stopEditing(): void {
  useEditing.setState({ editing: undefined });
}
