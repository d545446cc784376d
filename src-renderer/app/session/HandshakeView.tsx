import type { ReactNode } from 'react';
import { HandshakePane } from '../../features/handshake/HandshakePane';
import { WithLogin } from '../../features/login/WithLogin';

export function HandshakeView(): ReactNode {
  return (
    <WithLogin>
      <HandshakePane />
    </WithLogin>
  );
}
