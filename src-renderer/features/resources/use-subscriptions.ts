import type { Mark } from '../../widgets/catalog/entries';
import { useEngine } from '../../core/use-engine';
import { useSession } from '../../core/session-context';

/** `updated` means that a notice came after the last read. */
export type Subscriptions = Map<string, { updated: boolean }>;

export function useSubscriptions(): Subscriptions {
  const { id: session } = useSession();
  const topic = `calls:${session}` as const;
  const { data: subscriptions = [] } = useEngine('subscriptions', { session }, { topic });
  const input = subscriptions.length > 0 ? { session, method: 'resources/read' } : undefined;
  const { data: reads = [] } = useEngine('calls', input, { topic });
  return new Map(
    subscriptions.map(({ uri, updated = 0 }) => [
      uri,
      { updated: updated > (reads.find((read) => read.name === uri)?.seq ?? 0) },
    ]),
  );
}

export function subscriptionMarks(subscriptions: Subscriptions, uri: string): Mark[] {
  const subscription = subscriptions.get(uri);
  if (!subscription) return [];
  return [subscription.updated ? { text: 'updated', tone: 'accent' } : { text: 'subscribed', tone: 'ok' }];
}
