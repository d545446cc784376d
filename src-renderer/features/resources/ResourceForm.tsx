import { formatBytes } from '@shared/format';
import { asNumber, asObject, asString, tryParse } from '@shared/json/values';
import { Bell, BellOff } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { canSubscribe } from '../../widgets/catalog/abilities';
import type { Entry } from '../../widgets/catalog/entries';
import { EntryFacts } from '../../widgets/catalog/EntryFacts';
import { EntryViews } from '../../widgets/catalog/EntryViews';
import { SendBar } from '../../widgets/catalog/SendBar';
import type { Calls } from '../../widgets/catalog/use-calls';
import { useDefinition } from '../../widgets/catalog/use-catalog';
import { sendOnEnter } from '../../widgets/form/field-keys';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { canSend, useSession } from '../../core/session-context';
import { Button } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { TemplateFields } from './TemplateFields';
import { useUri } from './use-uri';
import type { Subscriptions } from './use-subscriptions';

function SubscribeButton({ uri, subscribed }: { uri?: string; subscribed: boolean }): ReactNode {
  const session = useSession();
  const ready = uri && canSend(session);
  return (
    <Button
      icon={subscribed ? BellOff : Bell}
      aria-disabled={!ready}
      onClick={
        ready ? () => attempt(engine.subscribe({ session: session.id, uri, on: !subscribed })) : undefined
      }
    >
      {subscribed ? 'Unsubscribe' : 'Subscribe'}
    </Button>
  );
}

interface ResourceFormProps {
  /** A resource, a template, or a URI that is not listed, which can be edited. */
  entry: Entry;
  calls: Calls;
  subscriptions: Subscriptions;
  focusUri: boolean;
  onRead: (uri: string) => void;
}

export function ResourceForm({
  entry,
  calls,
  subscriptions,
  focusUri,
  onRead,
}: ResourceFormProps): ReactNode {
  const session = useSession();
  const { text: definition } = useDefinition(entry);
  const { mimeType, size } = useMemo(() => asObject(tryParse(definition ?? '')), [definition]);
  const address = entry.item.key;
  const { uri, isEditable, draft, change, typed } = useUri(entry);
  const isTemplate = entry.kind === 'templates';
  const subscription = subscriptions.get(uri ?? '');
  const read = uri ? (): void => onRead(uri) : undefined;
  const bytes = asNumber(size);

  return (
    <div className="pane">
      <EntryViews
        entry={isEditable ? { ...entry, name: 'Any URI', marks: [] } : entry}
        definition={definition}
      >
        {subscription?.updated && (
          <Notice tone="info">The server says that this was updated. Read it again.</Notice>
        )}
        {isEditable && (
          <label className="text-argument">
            <span className="mono">URI</span>
            <input
              className="input mono"
              spellCheck={false}
              autoFocus={focusUri}
              placeholder="file:///notes.md"
              value={draft ?? address}
              onChange={(event) => change(event.target.value)}
              onKeyDown={sendOnEnter}
            />
          </label>
        )}
        {isTemplate && session.live && (
          <TemplateFields
            template={address}
            typed={typed}
            onChange={(next) => change(JSON.stringify([...next]))}
          />
        )}
        <EntryFacts
          facts={{
            URI:
              isEditable || (isTemplate && !session.live)
                ? undefined
                : (uri ?? 'These values cannot be put in a URI.'),
            Template: isTemplate ? address : undefined,
            Type: asString(mimeType),
            Size: bytes === undefined ? undefined : formatBytes(bytes),
          }}
        />
      </EntryViews>
      <SendBar label="Read" onSend={read} calls={calls}>
        {canSubscribe(session) && <SubscribeButton uri={uri} subscribed={subscription !== undefined} />}
      </SendBar>
    </div>
  );
}
