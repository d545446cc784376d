import { TextCursorInput } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { CatalogLayout } from '../../widgets/catalog/CatalogLayout';
import { CatalogList } from '../../widgets/catalog/CatalogList';
import { draftKey, setDraft, useDraft } from '../../widgets/catalog/drafts';
import { useCalls } from '../../widgets/catalog/use-calls';
import { useCatalog } from '../../widgets/catalog/use-catalog';
import { ResultPane } from '../../widgets/result/ResultPane';
import { useSession } from '../../core/session-context';
import { IconButton } from '../../ui/Button';
import { ResourceForm } from './ResourceForm';
import { subscriptionMarks, useSubscriptions } from './use-subscriptions';
import { useUri } from './use-uri';

export function ResourcesPane(): ReactNode {
  const session = useSession();
  const catalog = useCatalog('resources');
  const entry = catalog.selected;
  const subscriptions = useSubscriptions();
  const [focusUri, setFocusUri] = useState(false);

  // A template or a typed URI goes on showing its last read while the next URI is being typed.
  const lastKey = draftKey(session.name, 'resources', `${entry?.id ?? ''} last read`);
  const lastRead = useDraft(lastKey);
  const calls = useCalls(
    'resources/read',
    (session.live ? lastRead : undefined) ?? entry?.item.key,
    entry?.item.key,
  );
  const { uri: nextUri } = useUri(entry);
  const read = (uri: string): void => {
    setDraft(lastKey, uri);
    calls.send({ name: uri });
  };
  const typeUri = (): void => {
    setFocusUri(true);
    catalog.select('');
  };

  return (
    <CatalogLayout
      list={
        <CatalogList
          catalog={catalog}
          moreMarks={(id) => subscriptionMarks(subscriptions, id)}
          actions={session.live && <IconButton icon={TextCursorInput} label="Type a URI" onClick={typeUri} />}
        />
      }
      form={
        entry && (
          <ResourceForm
            key={entry.id}
            entry={entry}
            calls={calls}
            subscriptions={subscriptions}
            focusUri={focusUri}
            onRead={read}
          />
        )
      }
      result={
        entry && (
          <ResultPane
            call={calls.shown}
            edited={nextUri !== calls.shown?.name}
            hint="Read the resource to see what it holds."
          />
        )
      }
    />
  );
}
