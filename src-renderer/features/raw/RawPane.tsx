import type { ReactNode } from 'react';
import { useSession } from '../../core/session-context';
import { Empty } from '../../ui/Empty';
import { Split } from '../../ui/Split';
import { Composer } from './Composer';
import { RawResponse } from './RawResponse';
import './raw.css';

export function RawPane(): ReactNode {
  const { live } = useSession();
  if (!live)
    return <Empty title="A recording is read-only">Connect to a server to send frames by hand.</Empty>;
  return (
    <Split
      id="raw"
      panes={[
        { id: 'frame', size: '64%', min: 420, content: <Composer /> },
        { id: 'response', min: 240, content: <RawResponse /> },
      ]}
    />
  );
}
