import type { Block } from '@shared/api/results';
import { formatBytes } from '@shared/format';
import { lazy, type ReactNode, Suspense, useState } from 'react';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { goTo } from '../../core/navigation';
import { canSend, useSession } from '../../core/session-context';
import { Badge } from '../../ui/Badge';
import { Segmented } from '../../ui/Choices';
import { Notice } from '../../ui/Notice';
import { JsonText } from './JsonText';
import { Media } from './Media';
import { ClippedNote, JsonPartView, PartActions } from './parts';

const Markdown = lazy(() => import('./Markdown'));

type BlockOf<Kind extends Block['kind']> = { block: Block & { kind: Kind } };
type Format = 'Plain' | 'JSON' | 'Markdown';

/** Parsing Markdown is slow, so a longer text starts plain. */
const MARKDOWN_AT_ONCE = 10_000;

function Heading({ block, children }: { block: Block; children?: ReactNode }): ReactNode {
  const type = block.mimeType ?? (block.kind === 'malformed' ? undefined : block.kind);
  const facts = [type, 'part' in block && formatBytes(block.part.size)].filter(Boolean).join(' · ');
  return (
    <>
      <div className="row block-heading">
        {block.role && <Badge tone={block.role === 'user' ? 'accent' : undefined}>{block.role}</Badge>}
        <span className="muted truncate grow" title={facts}>
          {facts}
        </span>
        {children}
      </div>
      {block.uri && block.kind !== 'link' && <p className="mono muted result-note">{block.uri}</p>}
    </>
  );
}

function TextBlock({ block }: BlockOf<'text'>): ReactNode {
  const { text, json, part, uri, mimeType = '' } = block;
  const rich: Format = json ? 'JSON' : 'Markdown';
  const startsRich = json !== undefined || (/markdown/i.test(mimeType) && part.size < MARKDOWN_AT_ONCE);
  const [format, setFormat] = useState<Format>(startsRich ? rich : 'Plain');
  const shown = format === 'JSON' && json ? json : text;
  const plain = <pre dir={json ? undefined : 'auto'}>{text.text}</pre>;
  return (
    <>
      <Heading block={block}>
        <Segmented
          label="Format"
          value={format}
          options={(['Plain', rich] as const).map((value) => ({ value, label: value }))}
          onChange={setFormat}
        />
        <PartActions part={part} shown={shown} uri={uri} mimeType={block.mimeType} />
      </Heading>
      {shown.clipped && <ClippedNote part={part} />}
      {format === 'Plain' && plain}
      {format === 'JSON' && <JsonText text={shown.text} />}
      {format === 'Markdown' && (
        <Suspense fallback={plain}>
          <Markdown text={text.text} />
        </Suspense>
      )}
    </>
  );
}

function LinkBlock({ block }: BlockOf<'link'>): ReactNode {
  const session = useSession();
  const open = (): void => {
    goTo(session.id, { tab: 'resources', resources: block.uri });
    if (canSend(session))
      attempt(engine.call({ session: session.id, method: 'resources/read', name: block.uri }));
  };
  return (
    <>
      <Heading block={block} />
      {block.name && <strong dir="auto">{block.name}</strong>}
      <button type="button" className="link mono" title="Open in Resources" onClick={open}>
        {block.uri}
      </button>
      {block.description && (
        <p className="muted" dir="auto">
          {block.description}
        </p>
      )}
    </>
  );
}

function Body({ block }: { block: Block }): ReactNode {
  if (block.kind === 'text') return <TextBlock block={block} />;
  if (block.kind === 'link') return <LinkBlock block={block} />;
  if (block.kind === 'malformed')
    return (
      <>
        {(block.role || block.uri) && <Heading block={block} />}
        <Notice tone="warning">{block.problem}</Notice>
        <JsonPartView json={block.json} />
      </>
    );
  return (
    <>
      <Heading block={block}>
        <PartActions part={block.part} uri={block.uri} mimeType={block.mimeType} />
      </Heading>
      {block.kind === 'binary' ? (
        <p className="muted">Binary data. Save it to open it.</p>
      ) : (
        <Media kind={block.kind} part={block.part} mimeType={block.mimeType} />
      )}
    </>
  );
}

export function BlockView({ block }: { block: Block }): ReactNode {
  return (
    <article className="block">
      <Body block={block} />
      {block.annotations && <p className="mono muted result-note">annotations {block.annotations}</p>}
    </article>
  );
}
