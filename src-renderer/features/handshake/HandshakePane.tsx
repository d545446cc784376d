import './handshake.css';
import type { ReactNode } from 'react';
import { useEngine } from '../../core/use-engine';
import { useSession } from '../../core/session-context';
import { Notice } from '../../ui/Notice';
import { Split } from '../../ui/Split';
import { PeerDetails } from './PeerDetails';
import { SequenceDiagram } from './SequenceDiagram';

export function HandshakePane(): ReactNode {
  const { id, status } = useSession();
  // Once initialization is over, traffic cannot change it.
  const topic = status === 'connecting' ? (`log:${id}` as const) : (`lists:${id}` as const);
  const { data, error } = useEngine('handshake', { session: id }, { topic });
  if (error) return <Notice tone="error">{error}</Notice>;
  if (!data) return undefined;
  return (
    <Split
      id="handshake"
      panes={[
        { id: 'diagram', size: '54%', min: 320, content: <SequenceDiagram handshake={data} /> },
        { id: 'details', min: 280, content: <PeerDetails handshake={data} /> },
      ]}
    />
  );
}
