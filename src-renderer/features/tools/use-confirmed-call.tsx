import type { ListItem } from '@shared/api/catalog';
import { clip } from '@shared/format';
import { indent } from '@shared/json/text';
import { type ReactNode, useState } from 'react';
import { engine } from '../../core/engine';
import { useEngine } from '../../core/use-engine';
import { useSession } from '../../core/session-context';
import { AskDialog } from '../../ui/AskDialog';

const LONGEST_SHOWN = 1500;

/** Wraps `send` so that it asks first for a tool that is marked destructive. The dialog has to be rendered. */
export function useConfirmedCall(
  tool: ListItem,
  send: (args: string) => void,
): [call: (args: string) => void, confirmation: ReactNode] {
  const { id: session, name: server, live } = useSession();
  const { data: loop } = useEngine('editLoop', live && tool.destructive ? { session } : undefined, {
    topic: 'servers',
  });
  const [waiting, setWaiting] = useState<string>();
  const trusted = loop?.trusted ?? [];

  const agree = async (fields: FormData, args: string): Promise<void> => {
    if (fields.has('trust')) await engine.changeEditLoop({ session, trusted: [...trusted, tool.key] });
    send(args);
  };
  const confirmation = waiting !== undefined && (
    <AskDialog
      title={`Call ${tool.name}?`}
      action="Call"
      risky
      onAgree={(fields) => agree(fields, waiting)}
      onClose={() => setWaiting(undefined)}
    >
      <p>{server} marks this tool as destructive: it may delete or overwrite something.</p>
      <pre className="code-box">{clip(indent(waiting, LONGEST_SHOWN * 2), LONGEST_SHOWN)}</pre>
      <label className="row">
        <input type="checkbox" name="trust" />
        Don’t ask again for this tool
      </label>
    </AskDialog>
  );
  return [
    (args) => (tool.destructive && !trusted.includes(tool.key) ? setWaiting(args) : send(args)),
    confirmation,
  ];
}
