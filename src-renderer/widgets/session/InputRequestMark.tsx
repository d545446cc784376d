import type { ReactNode } from 'react';
import { useEngine } from '../../core/use-engine';

/** Says that a server has an open input request, which would otherwise go unseen while another is on screen. */
export function InputRequestMark({
  session,
  children,
}: {
  session?: string;
  children: ReactNode;
}): ReactNode {
  const { data } = useEngine('inputRequests', session ? { session } : undefined, {
    topic: `calls:${session}`,
  });
  return data?.length ? <strong className="tone-warning">needs input</strong> : children;
}
