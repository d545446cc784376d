import type { LogDetail } from '@shared/api/log';
import { visible } from '@shared/visible';
import { ArrowDownToLine, Ellipsis, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useEngine } from '../../core/use-engine';
import { useLogSettings } from '../../core/log-settings';
import { useSession } from '../../core/session-context';
import { Slot } from '../../core/slots';
import { IconButton } from '../../ui/Button';
import { Tabs } from '../../ui/Choices';
import { Empty } from '../../ui/Empty';
import { LongName } from '../../ui/LongName';
import { BytesView } from './BytesView';
import { openMenu } from './FrameMenu';
import { PayloadView } from './PayloadView';
import { TransportView } from './TransportView';
import type { ShownFrame } from './use-shown-frame';

interface DetailProps {
  shown: ShownFrame;
  onClose: () => void;
  /** Lets go of the selected row. */
  onFollow: () => void;
}

export function DetailPane(props: DetailProps): ReactNode {
  const { id: session } = useSession();
  const { filter } = useLogSettings(session);
  const { seq } = props.shown;
  const { data, error } = useEngine('logDetail', seq === undefined ? undefined : { session, seq, filter }, {
    topic: `log:${session}`,
    keepPrevious: true,
  });
  return (
    <section className="pane log-detail" aria-label="Frame detail">
      {error ? (
        <Empty title="The record could not be read">{error}</Empty>
      ) : (
        data && <Detail detail={data} {...props} />
      )}
    </section>
  );
}

function Detail({ detail, shown: frame, onClose, onFollow }: DetailProps & { detail: LogDetail }): ReactNode {
  const { seq, title, parts, hit, noResponse, transport } = detail;
  const { mode } = useLogSettings(useSession().id);
  const [view, setView] = useState<'payload' | 'bytes' | 'transport'>('payload');
  const [choice, setChoice] = useState<{ seq: number; hit?: number; half: number }>();
  const opensOn = hit ?? (frame.isPicked ? seq : parts.at(-1)?.seq);
  const half =
    choice?.seq === seq && choice.hit === hit
      ? choice.half
      : Math.max(
          0,
          parts.findIndex((part) => part.seq === opensOn),
        );
  const part = parts[half];
  const withBytes = parts.filter(({ hasBytes }) => hasBytes);
  const shown = view === 'bytes' && withBytes.length === 0 ? 'payload' : view;
  const tabs = [
    ...parts.map(({ label }, position) => ({ value: String(position), label })),
    ...(noResponse ? [{ value: '1', label: 'Response' }] : []),
    ...(withBytes.length > 0 ? [{ value: 'bytes', label: 'Bytes' }] : []),
    { value: 'transport', label: 'Transport' },
  ];
  const onTab = (tab: string): void => {
    if (tab === 'bytes' || tab === 'transport') return setView(tab);
    setView('payload');
    setChoice({ seq, hit, half: Number(tab) });
  };
  const onShow = part ?? parts[0];
  const subject = onShow && { ...detail, part: onShow };
  const isBehind = frame.isPicked && frame.latest && !parts.some((each) => each.seq === frame.latest);
  const inBytes = part?.hasBytes ? part : withBytes[0];

  return (
    <>
      <div className="toolbar log-heading">
        <h2 className="mono grow">
          <span className="muted">#{mode === 'paired' ? parts[0]?.seq : seq}</span> <span>{title}</span>{' '}
          {onShow?.name && <LongName name={visible(onShow.name)} />}
        </h2>
        {isBehind && <IconButton icon={ArrowDownToLine} label="Follow the latest call" onClick={onFollow} />}
        <IconButton
          icon={Ellipsis}
          label="Actions on the frame"
          aria-haspopup="menu"
          onClick={({ currentTarget }) => {
            const { left, bottom } = currentTarget.getBoundingClientRect();
            if (subject) openMenu(subject, { x: left, y: bottom });
          }}
        />
        <IconButton icon={X} label="Hide the detail" onClick={onClose} />
      </div>
      <div className="toolbar log-detail-tabs">
        <Tabs
          label="Views of the frame"
          value={shown === 'payload' ? String(half) : shown}
          options={tabs}
          onChange={onTab}
        />
      </div>
      <div className="log-notes log-sections stack">
        {subject && <Slot name="detailSections" props={subject} />}
      </div>
      {shown === 'transport' ? (
        <TransportView sections={transport} />
      ) : shown === 'bytes' && inBytes ? (
        <BytesView
          part={inBytes}
          parts={withBytes}
          onPart={(chosen) => setChoice({ seq, hit, half: parts.indexOf(chosen) })}
        />
      ) : part ? (
        <PayloadView part={part} isPicked={frame.isPicked} />
      ) : (
        <Empty title="No response">{noResponse}</Empty>
      )}
    </>
  );
}
