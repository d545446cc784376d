import type { ListView } from '@shared/api/catalog';
import { clip, formatBytes, formatCount, plural } from '@shared/format';
import { type ListKind, LISTS } from '@shared/lists';
import { formatTokens, TOKENIZER, totalTokens } from '@shared/tokens';
import type { ReactNode } from 'react';
import { Notice } from '../../ui/Notice';
import type { Catalog } from './use-catalog';

const REMOVED_NAMED = 20;

function removedText(removed: string[]): string {
  const names = removed.slice(0, REMOVED_NAMED).map((key) => clip(key, 80));
  const rest = removed.length - names.length;
  return `Removed: ${names.join(', ')}${rest > 0 ? ` and ${formatCount(rest)} more` : ''}`;
}

export function ListProblems({ lists }: Pick<Catalog, 'lists'>): ReactNode {
  const removed = lists.flatMap(({ view }) => view?.removed ?? []);
  const troubled = lists.filter(({ view, error }) => error ?? view?.problem);
  if (removed.length === 0 && troubled.length === 0) return null;
  return (
    <div className="stack catalog-problems" tabIndex={0}>
      {troubled.map(({ kind, view, error }) => (
        <Notice
          key={kind}
          tone={error || view?.state === 'failed' ? 'error' : 'warning'}
          title={LISTS[kind].method}
        >
          {error ?? view?.problem}
        </Notice>
      ))}
      {removed.length > 0 && <Notice tone="info">{removedText(removed)}</Notice>}
    </div>
  );
}

function factsOf(kind: ListKind, view: ListView): string {
  const facts = [
    plural(view.items.length, kind.slice(0, -1)),
    view.pages > 1 && plural(view.pages, 'page'),
    view.state === 'loading' && 'loading…',
  ];
  return facts.filter(Boolean).join(' · ');
}

function cachingOf(view: ListView): string {
  const facts = [
    view.ttlMs !== undefined && `ttlMs ${view.ttlMs}`,
    view.cacheScope !== undefined && `cacheScope ${clip(view.cacheScope, 20)}`,
  ];
  return facts.filter(Boolean).join(' · ');
}

interface ListFactsProps extends Pick<Catalog, 'lists'> {
  matches?: number;
  tokens?: (number | null)[];
}

export function ListFacts({ lists, matches, tokens }: ListFactsProps): ReactNode {
  const tools = lists.find(({ kind }) => kind === 'tools')?.view?.items ?? [];
  const bytes = tools.reduce((sum, { size }) => sum + size, 0);
  const listed = lists.flatMap(({ kind, view }) => (view && view.state !== 'absent' ? { kind, view } : []));
  const counts = listed.map(({ kind, view }) => factsOf(kind, view)).join(' · ');
  const caching = [...new Set(listed.map(({ view }) => cachingOf(view)))].filter(Boolean).join('; ');
  const counted = tokens ? ` · ${formatTokens(totalTokens(tokens))}` : '';
  const size = bytes > 0 ? ` · ${formatBytes(bytes)}${counted}` : '';
  const details = listed
    .map(
      ({ kind, view }) =>
        `${factsOf(kind, view)}${size}${size && counted && ` (${TOKENIZER})`} ${cachingOf(view)}`,
    )
    .join('\n');
  return (
    <div className="grow muted" title={details}>
      {matches !== undefined && <p role="status">{formatCount(matches)} found</p>}
      <p className="truncate">
        <span>{counts}</span>
        {size}
      </p>
      <p className="truncate">{caching}</p>
    </div>
  );
}
