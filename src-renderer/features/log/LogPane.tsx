import { type ReactNode, useRef } from 'react';
import { flushSync } from 'react-dom';
import { changeLog } from '../../core/log-settings';
import { goTo } from '../../core/navigation';
import { foldLog, useLogFolded } from '../../core/panes';
import { useSession } from '../../core/session-context';
import { useCommand } from '../../core/use-command';
import { Split } from '../../ui/Split';
import { DetailPane } from './DetailPane';
import { FrameList } from './FrameList';
import { FrameMenu } from './FrameMenu';
import { LogLine } from './LogLine';
import { useShownFrame } from './use-shown-frame';
import './log.css';
import './detail.css';
import { useAskedFrame } from './use-asked-frame';

export function LogPane(): ReactNode {
  const isFolded = useLogFolded();
  const { id: session } = useSession();
  useAskedFrame();
  const shown = useShownFrame();
  const pane = useRef<HTMLDivElement>(null);
  const focusLog = (): void => pane.current?.querySelector<HTMLElement>('.log-line, [role="grid"]')?.focus();
  const hideDetail = (): void => {
    focusLog();
    changeLog(session, { hiddenAt: shown.latest });
    goTo(session, { frame: undefined });
  };
  const followLatest = (): void => {
    focusLog();
    changeLog(session, { hiddenAt: undefined, follow: true });
    goTo(session, { frame: undefined });
  };
  useCommand('foldLog', () => {
    const hadFocus = pane.current?.contains(document.activeElement);
    flushSync(() => foldLog(!isFolded));
    if (hadFocus) focusLog();
  });
  return (
    <div ref={pane} className="pane">
      {isFolded ? (
        <LogLine />
      ) : (
        <Split
          id="log"
          panes={[
            { id: 'frames', size: '64%', min: 400, content: <FrameList shown={shown.seq} /> },
            {
              id: 'detail',
              size: '36%',
              min: 300,
              fold: shown.seq === undefined ? 'away' : undefined,
              content: <DetailPane shown={shown} onClose={hideDetail} onFollow={followLatest} />,
            },
          ]}
        />
      )}
      <FrameMenu />
    </div>
  );
}
