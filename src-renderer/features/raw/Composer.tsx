import { messageOf } from '@shared/format';
import { indent } from '@shared/json/text';
import { isOverHttp } from '@shared/transport-kind';
import { RotateCw, Send } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { shortcutOf } from '../../core/keys';
import { useCommand } from '../../core/use-command';
import { JsonEditor } from '../../widgets/editor/JsonEditor';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { useEngine } from '../../core/use-engine';
import { goTo, placeOf, usePlace } from '../../core/navigation';
import { canSend, useSession } from '../../core/session-context';
import { Button } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { singlePress } from '../../ui/single-press';
import { outgoingFrame, parseHeaders } from './outgoing';
import { changeRaw, useRaw } from '../../core/raw-state';

function TemplatePicker(): ReactNode {
  const { id: session } = useSession();
  const { data } = useEngine('rawTemplate', { session }, { topic: `lists:${session}` });
  const insert = async (method: string): Promise<void> => {
    const { text } = await engine.rawTemplate({ session, method });
    if (text !== undefined) goTo(session, { raw: indent(text) });
  };
  return (
    <select
      className="input raw-template"
      aria-label="Template"
      value=""
      onChange={(event) => attempt(insert(event.target.value))}
    >
      <option value="" disabled>
        Template…
      </option>
      {data?.methods.map((method) => (
        <option key={method}>{method}</option>
      ))}
    </select>
  );
}

export function Composer(): ReactNode {
  const session = useSession();
  const { id, transport } = session;
  const typed = usePlace(id, 'raw') ?? '';
  const { oneLine, headers } = useRaw(id);
  const [failure, setFailure] = useState<string>();
  const { isJson, warning } = useMemo(
    () => outgoingFrame(typed, oneLine, transport),
    [typed, oneLine, transport],
  );
  const isHttp = isOverHttp(transport);

  const send = async (): Promise<void> => {
    if (!canSend(session)) return;
    setFailure(undefined);
    try {
      // Read from the store, so that a key pressed before the next render is in the frame.
      const { text } = outgoingFrame(placeOf(id).raw ?? '', oneLine, transport);
      const overrides = isHttp && headers ? parseHeaders(headers) : undefined;
      changeRaw(id, { sent: await engine.sendRaw({ session: id, text, headers: overrides }) });
    } catch (error) {
      setFailure(messageOf(error));
    }
  };
  useCommand('send', canSend(session) && (() => void send()));

  return (
    <div className="pane">
      <div className="toolbar">
        <TemplatePicker />
        {isHttp && (
          <Button
            aria-pressed={headers !== undefined}
            onClick={() => changeRaw(id, { headers: headers === undefined ? '' : undefined })}
          >
            Headers
          </Button>
        )}
        <span className="grow" />
        <Button
          icon={RotateCw}
          variant="quiet"
          title="Connect afresh and send nothing, so that your frame is the first"
          onClick={() => attempt(engine.restartBare({ session: id }))}
        >
          Restart without handshake
        </Button>
      </div>
      {isHttp && headers !== undefined && (
        <textarea
          className="input mono raw-headers"
          aria-label="Header overrides"
          placeholder={
            'Name: value, one a line, sets or replaces a header.\nName: with no value leaves it out.'
          }
          spellCheck={false}
          value={headers}
          onChange={(event) => changeRaw(id, { headers: event.target.value })}
        />
      )}
      <div className="pane raw-frame">
        <JsonEditor label="Frame" value={typed} onChange={(raw) => goTo(id, { raw })} />
        {typed === '' && <p className="muted mono">Type any text, valid or not.</p>}
      </div>
      {(failure ?? warning) && <Notice tone={failure ? 'error' : 'warning'}>{failure ?? warning}</Notice>}
      <div className="toolbar raw-send">
        <Button
          variant="primary"
          icon={Send}
          aria-disabled={!canSend(session)}
          title={canSend(session) ? undefined : 'The server is not connected.'}
          {...singlePress(() => void send())}
        >
          Send <kbd aria-hidden>{shortcutOf('send')}</kbd>
        </Button>
        <label
          className={isJson ? 'row' : 'row muted'}
          title="Takes the line breaks and indents out of valid JSON. Strings and numbers stay as typed."
        >
          <input
            type="checkbox"
            disabled={!isJson}
            checked={oneLine && isJson}
            onChange={(event) => changeRaw(id, { oneLine: event.target.checked })}
          />
          Send on one line
        </label>
      </div>
    </div>
  );
}
