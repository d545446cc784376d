import './commands.css';
import { COMMAND_IDS, COMMANDS } from '@shared/commands';
import type { ReactNode } from 'react';
import { Dialog } from '../../ui/Dialog';
import { shortcutOf } from '../../core/keys';

export function ShortcutsDialog({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <dl className="shortcuts" tabIndex={0} aria-label="Shortcuts">
        {COMMAND_IDS.filter(shortcutOf).map((id) => (
          <div key={id} className="row">
            <dt className="grow">{COMMANDS[id].label.replace('…', '')}</dt>
            <dd>
              <kbd>{shortcutOf(id)}</kbd>
            </dd>
          </div>
        ))}
      </dl>
      <p className="muted">
        Tab moves between the parts of the window, and the arrow keys move within a list.
      </p>
    </Dialog>
  );
}
