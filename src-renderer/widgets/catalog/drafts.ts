import type { SessionSummary } from '@shared/api/workspace';
import type { ListKind } from '@shared/lists';
import { create } from 'zustand';
import { goTo } from '../../core/navigation';
import { keepAcrossReloads } from '../../ui/remember';

/** What the user typed for each item. It is kept by server name, so it outlives any one connection. */
export const useDrafts = create<Record<string, string>>(() => ({}));
keepAcrossReloads('drafts', useDrafts);

export function draftKey(server: string, kind: ListKind, key: string): string {
  return JSON.stringify([server, kind, key]);
}

export function setDraft(key: string, text: string): void {
  useDrafts.setState({ [key]: text });
}

/** For a server that was renamed. */
export function moveDrafts(from: string, to: string): void {
  const moved = Object.entries(useDrafts.getState()).map(([stored, text]) => {
    const [server, kind, key] = JSON.parse(stored) as Parameters<typeof draftKey>;
    return [server === from ? draftKey(to, kind, key) : stored, text];
  });
  useDrafts.setState(Object.fromEntries(moved), true);
}

export function useDraft(key: string): string | undefined {
  return useDrafts((drafts) => drafts[key]);
}

/** Shows a tool's or a prompt's form, holding these arguments, given as JSON text. */
export function putInForm(
  session: SessionSummary,
  tab: 'tools' | 'prompts',
  name: string,
  args: string,
): void {
  setDraft(draftKey(session.name, tab, name), args);
  goTo(session.id, { tab, [tab]: name });
}
