import type { Part } from '@shared/api/results';
import { messageOf } from '@shared/format';
import { type ReactNode, use, useEffect, useEffectEvent, useState } from 'react';
import { engine } from '../../core/engine';
import { Notice } from '../../ui/Notice';
import { FrameContext } from './parts';

interface MediaProps {
  kind: 'image' | 'audio';
  part: Part;
  mimeType?: string;
}

async function fetchPieces(session: string, seq: number, part: Part, signal: AbortSignal): Promise<Blob[]> {
  const pieces: Blob[] = [];
  for (let offset = 0; offset < part.size && !signal.aborted;) {
    const bytes = await engine.resultBytes({
      session,
      seq,
      path: part.path,
      encoding: part.encoding,
      offset,
    });
    if (bytes.length === 0) break;
    pieces.push(new Blob([bytes]));
    offset += bytes.length;
  }
  return pieces;
}

export function Media({ kind, part, mimeType }: MediaProps): ReactNode {
  const { session, seq } = use(FrameContext);
  const [url, setUrl] = useState<string>();
  const [problem, setProblem] = useState<string>();

  // The server names the type, and a blob of any other kind, such as HTML, has no place in the page.
  const type = mimeType?.startsWith(`${kind}/`) ? mimeType : '';
  const load = useEffectEvent((signal: AbortSignal) => fetchPieces(session, seq, part, signal));
  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    load(signal).then(
      (pieces) => {
        if (signal.aborted) return;
        const made = URL.createObjectURL(new Blob(pieces, { type }));
        signal.addEventListener('abort', () => URL.revokeObjectURL(made));
        setUrl(made);
      },
      (error: unknown) => setProblem(messageOf(error)),
    );
    return () => controller.abort();
  }, [type]);

  if (problem) return <Notice tone="warning">{problem}</Notice>;
  if (!url) return <p className="muted">Loading…</p>;
  const onError = (): void => setProblem(`These bytes cannot be shown as ${mimeType ?? kind}.`);
  return kind === 'image' ? (
    <img src={url} alt="Image from the server" decoding="async" draggable={false} onError={onError} />
  ) : (
    <audio
      src={url}
      aria-label="Audio from the server"
      controls
      controlsList="nodownload"
      onError={onError}
    />
  );
}
