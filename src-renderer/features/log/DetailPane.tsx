import type { LogDetail } from '@shared/api/log';
import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useEngine } from '../../core/use-engine';
import { usePlace } from '../../core/navigation';
import { useSession } from '../../core/session-context';
import { Slot } from '../../core/slots';
import { IconButton } from '../../ui/Button';
import { Tabs } from '../../ui/Choices';
import { Empty } from '../../ui/Empty';
import { BytesView } from './BytesView';
import { PayloadView } from './PayloadView';
import { TransportView } from './TransportView';

export function DetailPane({ onClose }: { onClose: () => void }): ReactNode {
  const { id: session } = useSession();
  const seq = usePlace(session, 'frame');
  const { data, error } = useEngine('logDetail', seq === undefined ? undefined : { session, seq }, {
    topic: `log:${session}`,
    keepPrevious: true,
  });
  return (
    <section className="pane log-detail" aria-label="Frame detail">
      {error ? (
        <Empty title="The record could not be read">{error}</Empty>
      ) : (
        data && <Detail detail={data} onClose={onClose} />
      )}
    </section>
  );
}

function Detail({ detail, onClose }: { detail: LogDetail; onClose: () => void }): ReactNode {
  const { seq, parts, sent, unanswered, transport } = detail;
  const [view, setView] = useState<'payload' | 'bytes' | 'transport'>('payload');
  const [choice, setChoice] = useState<{ seq: number; half: number }>();
  const half =
    choice?.seq === seq
      ? choice.half
      : Math.max(
          0,
          parts.findIndex((part) => part.seq === seq),
        );
  const part = parts[half];
  const withBytes = parts.filter(({ hasBytes }) => hasBytes);
  const shown = view === 'bytes' && withBytes.length === 0 ? 'payload' : view;
  const tabs = [
    ...parts.map(({ label }, position) => ({ value: String(position), label })),
    ...(unanswered ? [{ value: '1', label: 'Response' }] : []),
    ...(withBytes.length > 0 ? [{ value: 'bytes', label: 'Bytes' }] : []),
    { value: 'transport', label: 'Transport' },
  ];
  const onTab = (tab: string): void => {
    if (tab === 'bytes' || tab === 'transport') return setView(tab);
    setView('payload');
    setChoice({ seq, half: Number(tab) });
  };
  const onShow = part ?? parts[0];
  const subject = onShow && { part: onShow, parts, sent };
  const inBytes = part?.hasBytes ? part : withBytes[0];

  return (
    <>
      <div className="toolbar">
        <Tabs
          label="Views of the frame"
          value={shown === 'payload' ? String(half) : shown}
          options={tabs}
          onChange={onTab}
        />
        <span className="grow" />
        <IconButton icon={X} label="Hide the detail" onClick={onClose} />
      </div>
      <div className="log-detail-body">
        <div className="pane">
          <div className="log-notes log-sections stack">
            {subject && <Slot name="detailSections" props={subject} />}
          </div>
          {shown === 'transport' ? (
            <TransportView sections={transport} />
          ) : shown === 'bytes' && inBytes ? (
            <BytesView
              part={inBytes}
              parts={withBytes}
              onPart={(chosen) => setChoice({ seq, half: parts.indexOf(chosen) })}
            />
          ) : part ? (
            <PayloadView part={part} />
          ) : (
            <Empty title="No response">{unanswered}</Empty>
          )}
        </div>
        <div className="log-actions" role="group" aria-label="Actions on the frame">
          {subject && <Slot name="detailActions" props={subject} />}
        </div>
      </div>
    </>
  );
}
