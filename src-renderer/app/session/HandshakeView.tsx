import type { ReactNode } from 'react';
import { HandshakePane } from '../../features/handshake/HandshakePane';
import { WithAuthorization } from '../../features/authorization/WithAuthorization';

export function HandshakeView(): ReactNode {
  return (
    <WithAuthorization>
      <HandshakePane />
    </WithAuthorization>
  );
}
