import { useSession } from '../../core/session-context';
import { draftKey, setDraft, useDraft } from '../../widgets/catalog/drafts';
import type { Entry } from '../../widgets/catalog/entries';
import { expand, type Typed } from './uri-template';

interface UriDraft {
  /** What Read would request. Undefined where a template's values make no URI. */
  uri?: string;
  /** The URI is not listed, so it can be typed over. */
  isEditable: boolean;
  draft?: string;
  change: (draft: string) => void;
  /** A template's variables. */
  typed: Map<string, Typed>;
}

export function useUri(entry: Entry | undefined): UriDraft {
  const session = useSession();
  const address = entry?.item.key ?? '';
  const key = draftKey(session.name, entry?.kind ?? 'resources', address);
  const draft = useDraft(key);
  const isTemplate = entry?.kind === 'templates';
  const isEditable = session.live && entry?.position === undefined;
  const typed = new Map(isTemplate && draft ? (JSON.parse(draft) as [string, Typed][]) : []);
  const uri = isTemplate ? expand(address, typed) : isEditable ? (draft ?? address).trim() : address;
  return { uri, isEditable, draft, change: (next) => setDraft(key, next), typed };
}
