import './settings.css';
import type { Settings, SettingsChange } from '@shared/api/settings';
import { DEFAULT_SETTINGS } from '@shared/default-settings';
import { messageOf } from '@shared/format';
import { type FormEvent, type ReactNode, useId, useState } from 'react';
import { engine } from '../../core/engine';
import { useEngine } from '../../core/use-engine';
import { Button } from '../../ui/Button';
import { Segmented } from '../../ui/Choices';
import { Dialog } from '../../ui/Dialog';
import { Facts } from '../../ui/Facts';
import { Notice } from '../../ui/Notice';

const GIB = 2 ** 30;
const THEMES = [
  { value: 'system', label: 'System' },
  { value: 'light', label: 'Light' },
  { value: 'dark', label: 'Dark' },
] as const;

/** What the user has touched. An emptied box stands for the default. */
interface Edits {
  theme?: Settings['theme'];
  room?: string;
  registry?: string;
}

const inGibibytes = (bytes: number): string => String(Number((bytes / GIB).toPrecision(4)));

function changeOf({ theme, room, registry }: Edits): SettingsChange {
  const size = room?.trim();
  // "1,500" could be read in two ways, and the smaller would delete recordings.
  if (size && !(/^\d{0,6}\.?\d+$/.test(size) && Number(size) > 0))
    throw new Error('Room for recordings must be a number above 0, such as 5 or 0.5.');
  const url = registry?.trim();
  if (url && !/^https?:$/.test(URL.parse(url)?.protocol ?? ''))
    throw new Error('The registry must be a URL that starts with https:// or http://.');
  return {
    theme,
    retentionBytes: size === undefined ? undefined : size ? Math.ceil(Number(size) * GIB) : null,
    registryUrl: url === '' ? null : url,
  };
}

export function SettingsDialog({ onClose }: { onClose: () => void }): ReactNode {
  const form = useId();
  const { data: settings = DEFAULT_SETTINGS, error } = useEngine('settings', {}, { topic: 'settings' });
  const [edits, setEdits] = useState<Edits>({});
  const [problem, setProblem] = useState<string>();
  const edit = (change: Edits): void => setEdits({ ...edits, ...change });
  const save = async (event: FormEvent): Promise<void> => {
    event.preventDefault();
    try {
      await engine.changeSettings({ change: changeOf(edits) });
      onClose();
    } catch (failure) {
      setProblem(messageOf(failure));
    }
  };

  const theme = (
    <Segmented
      label="Theme"
      value={edits.theme ?? settings.theme}
      options={THEMES}
      onChange={(next) => edit({ theme: next })}
    />
  );
  const room = (
    <div className="stack">
      <div className="row">
        <input
          className="input"
          aria-label="Room for recordings, in GiB"
          inputMode="decimal"
          size={8}
          placeholder={inGibibytes(DEFAULT_SETTINGS.retentionBytes)}
          value={edits.room ?? inGibibytes(settings.retentionBytes)}
          onChange={(event) => edit({ room: event.target.value })}
        />
        GiB
      </div>
      <p className="muted">Past this the oldest go, unless named, pinned, noted or open.</p>
    </div>
  );
  const registry = (
    <div className="stack">
      <input
        className="input mono"
        aria-label="Registry URL"
        spellCheck={false}
        placeholder={DEFAULT_SETTINGS.registryUrl}
        value={edits.registry ?? settings.registryUrl}
        onChange={(event) => edit({ registry: event.target.value })}
      />
      <p className="muted">It is contacted only when you search it for a server.</p>
    </div>
  );
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="primary" type="submit" form={form}>
        Save
      </Button>
    </>
  );
  return (
    <Dialog title="Settings" onClose={onClose} footer={footer}>
      <form id={form} className="settings" onSubmit={(event) => void save(event)}>
        <Facts
          facts={[
            ['Theme', theme],
            ['Room for recordings', room],
            ['Registry', registry],
          ]}
        />
      </form>
      {(problem ?? error) && (
        <Notice tone="error">
          <p role="alert">{problem ?? error}</p>
        </Notice>
      )}
    </Dialog>
  );
}
