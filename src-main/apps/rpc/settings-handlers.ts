import type { Handlers } from '@shared/api/procedure';
import type { settingsProcedures } from '@shared/api/settings';
import { changeSettings, readSettings } from '../../platform/settings/settings';
import type { Workspace } from './workspace';

export function settingsHandlers(workspace: Workspace): Handlers<typeof settingsProcedures> {
  return {
    settings: readSettings,
    async changeSettings({ change }) {
      const settings = await changeSettings(change);
      workspace.changed('settings');
      await workspace.host.setTheme(settings.theme);
      return settings;
    },
  };
}
