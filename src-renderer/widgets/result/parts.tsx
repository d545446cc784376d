// What every piece of a result can do: be copied, saved, or shown further.
import type { Excerpt, JsonPart, Part } from '@shared/api/results';
import { formatBytes } from '@shared/format';
import { Copy, Download } from 'lucide-react';
import { createContext, type ReactNode, use } from 'react';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { IconButton } from '../../ui/Button';
import { JsonText } from './JsonText';

/** The frame that the parts on show lie in. */
export const FrameContext = createContext<{ session: string; seq: number; showMore?: () => void }>({
  session: '',
  seq: 0,
});

export function ShowMore(): ReactNode {
  const { showMore } = use(FrameContext);
  if (!showMore) return null;
  return (
    <button type="button" className="link" onClick={showMore}>
      Show more
    </button>
  );
}

interface PartActionsProps {
  part: Part;
  /** What is on show, if it is text. */
  shown?: Excerpt;
  uri?: string;
  mimeType?: string;
}

export function PartActions({ part: { path, encoding }, shown, uri, mimeType }: PartActionsProps): ReactNode {
  const { session, seq } = use(FrameContext);
  return (
    <span className="part-actions">
      {shown && !shown.clipped && (
        <IconButton icon={Copy} label="Copy" onClick={() => attempt(engine.copyText({ text: shown.text }))} />
      )}
      <IconButton
        icon={Download}
        label="Save to a file"
        onClick={() => attempt(engine.saveResultPart({ session, seq, path, encoding, uri, mimeType }))}
      />
    </span>
  );
}

export function ClippedNote({ part }: { part: Part }): ReactNode {
  return (
    <p className="muted result-note">
      This is the start of {formatBytes(part.size)}. Save it to see it all. <ShowMore />
    </p>
  );
}

export function JsonPartView({ json }: { json: JsonPart }): ReactNode {
  return (
    <div className="json-part">
      {json.clipped && <ClippedNote part={json.part} />}
      <PartActions part={json.part} shown={json} />
      <JsonText text={json.text} />
    </div>
  );
}
