import type { PlaybackView } from '@shared/api/recordings';
import { clip, formatCount, plural } from '@shared/format';
import { ChevronFirst, ChevronLast, Pause, Play, StepBack, StepForward, StickyNote } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { useCommand } from '../../core/use-command';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { useEngine } from '../../core/use-engine';
import { goTo } from '../../core/navigation';
import { useSession } from '../../core/session-context';
import { IconButton } from '../../ui/Button';
import { Segmented } from '../../ui/Choices';
import { Menu } from '../../ui/Menu';

const SPEEDS = [
  { value: '1', label: '1×' },
  { value: '10', label: '10×' },
] as const;

const seconds = (milliseconds: number): string => (milliseconds / 1000).toFixed(1);

/** Winds a recording back, so that every view shows it as it stood at one record. */
export function PlaybackBar(): ReactNode {
  const { id: session } = useSession();
  const { data: view } = useEngine('playback', { session }, { topic: `log:${session}` });
  const { data: notes = [] } = useEngine('notes', { session }, { topic: 'recordings' });
  const [speed, setSpeed] = useState<'1' | '10'>('1');
  /** Where the slider was dragged to, until the engine has got there. */
  const [wanted, setWanted] = useState<number>();
  const { position = 0, total = 0, playing = false } = view ?? {};

  const show = ({ current }: PlaybackView): void =>
    goTo(session, {
      frame: current?.seq,
      ...(current?.tab && { tab: current.tab, [current.tab]: current.key }),
    });
  const followAlong = useEffectEvent(() => view && show(view));
  const played = playing ? position : undefined;
  useEffect(() => {
    if (played !== undefined) followAlong();
  }, [played]);
  if (wanted === position) setWanted(undefined);

  const seek = (to: number): void => attempt(engine.seek({ session, position: to }).then(show));
  const step = (by: 1 | -1): void => attempt(engine.step({ session, by }).then(show));
  const play = (at?: string): void => attempt(engine.play({ session, speed: at ? Number(at) : undefined }));
  const toggle = (): void => play(playing ? undefined : speed);
  const showNote = async (seq: number): Promise<void> => {
    if (seq > (view?.current?.seq ?? 0)) await engine.seek({ session, position: total });
    goTo(session, { frame: seq });
  };
  useCommand('play', toggle);
  useCommand('stepForward', () => step(1));
  useCommand('stepBack', () => step(-1));
  useCommand('playToEnd', () => seek(total));

  return (
    <section className={`strip playback ${position < total ? 'wound' : ''}`} aria-label="Playback">
      <span className="row playback-buttons">
        <IconButton icon={ChevronFirst} label="Go to the start" onClick={() => seek(0)} />
        <IconButton icon={StepBack} label="Step back" onClick={() => step(-1)} />
        <IconButton icon={playing ? Pause : Play} label={playing ? 'Pause' : 'Play'} onClick={toggle} />
        <IconButton icon={StepForward} label="Step forward" onClick={() => step(1)} />
        <IconButton
          icon={ChevronLast}
          label="Show all at once"
          onClick={() => seek(Number.MAX_SAFE_INTEGER)}
        />
      </span>
      <Segmented
        label="Speed"
        value={speed}
        options={SPEEDS}
        onChange={(next) => {
          setSpeed(next);
          if (playing) play(next);
        }}
      />
      <input
        type="range"
        className="grow"
        aria-label="Position"
        aria-valuetext={`Record ${position} of ${total}`}
        max={total}
        value={wanted ?? position}
        onChange={({ target }) => {
          setWanted(target.valueAsNumber);
          seek(target.valueAsNumber);
        }}
        onBlur={() => setWanted(undefined)}
      />
      {view && (
        <span className="mono playback-position">
          {formatCount(position)} of {formatCount(total)} · {seconds(view.t)} of {seconds(view.end)} s
        </span>
      )}
      {notes.length > 0 && (
        <Menu
          label={plural(notes.length, 'note')}
          icon={StickyNote}
          items={notes.map(({ seq, text }) => ({
            label: `#${seq} ${clip(text, 100)}`,
            run: () => attempt(showNote(seq)),
          }))}
        />
      )}
    </section>
  );
}
