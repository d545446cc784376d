import type { ReactNode } from 'react';
import { Split } from '../../ui/Split';
import { DetailPane } from './DetailPane';
import { FrameList } from './FrameList';
import './log.css';
import './detail.css';

export function LogPane(): ReactNode {
  return (
    <div className="pane">
      <Split
        id="log"
        panes={[
          { id: 'frames', size: '64%', min: 400, content: <FrameList /> },
          { id: 'detail', size: '36%', min: 300, content: <DetailPane /> },
        ]}
      />
    </div>
  );
}
