import type { ReactNode } from 'react';
import { hostsCallIt, useHiddenHosts, useHostChoice } from '../../core/host-choice';
import { useSession } from '../../core/session-context';
import { useEngine } from '../../core/use-engine';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';

const KINDS = { host: 'Hosts', api: 'Model APIs', client: 'Official clients' };

export function ChooseHosts({ onClose }: { onClose: () => void }): ReactNode {
  const { name } = useSession();
  const { session, hidden, as } = useHostChoice();
  const { data: hosts = [] } = useEngine('hostNames', {});
  const show = (id: string, on: boolean): unknown =>
    useHiddenHosts.setState({ hidden: on ? hidden.filter((each) => each !== id) : [...hidden, id] });
  const done = (
    <>
      <span className="grow" />
      <Button variant="primary" onClick={onClose}>
        Done
      </Button>
    </>
  );
  return (
    <Dialog title="Choose hosts" onClose={onClose} footer={done}>
      <label className="stack host-name">
        The server’s name in a host’s configuration
        <input
          className="input"
          placeholder={name}
          spellCheck={false}
          value={as ?? ''}
          onChange={({ target }) => hostsCallIt.change(session, { as: target.value || undefined })}
        />
      </label>
      <div className="host-kinds">
        {Object.entries(KINDS).map(([kind, legend]) => (
          <fieldset key={kind}>
            <legend className="muted">{legend}</legend>
            {hosts
              .filter((host) => host.kind === kind)
              .map(({ id, label }) => (
                <label key={id} className="row">
                  <input
                    type="checkbox"
                    checked={!hidden.includes(id)}
                    onChange={({ target }) => show(id, target.checked)}
                  />
                  {label}
                </label>
              ))}
          </fieldset>
        ))}
      </div>
    </Dialog>
  );
}
