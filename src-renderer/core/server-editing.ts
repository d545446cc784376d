import type { ServerSettings } from '@shared/api/servers';
import type { ServerConfig } from '@shared/server-config';
import { create } from 'zustand';
import { engine } from './engine';
import { attempt } from './problems';

export interface Editing extends ServerSettings {
  /** The name that it is saved or connected under. A new server has none. */
  previous?: string;
}

export const useEditing = create<{ editing?: Editing }>(() => ({}));

export function editServer(name: string): void {
  attempt(
    engine
      .serverSettings({ name })
      .then((settings) => useEditing.setState({ editing: { ...settings, previous: name } })),
  );
}

export function editNewServer(server: ServerConfig = { name: '' }): void {
  useEditing.setState({ editing: { server, saved: false, open: false, missing: [] } });
}

export function stopEditing(): void {
  useEditing.setState({ editing: undefined });
}
