import type { FoundRow } from '@shared/api/log';
import { type KeyboardEvent, useEffect, useEffectEvent, useRef, useState } from 'react';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { goTo, placeOf, usePlace } from '../../core/navigation';
import { changeLog, foldGroup, type LogQuery } from '../../core/log-settings';
import { ROW_HEIGHT, type ScaledScroll } from './use-scaled-scroll';

export interface Selection {
  seq?: number;
  /** Another view pointed at a record that the filter leaves out. */
  hidden: boolean;
  select(seq: number): void;
  onKeyDown(event: KeyboardEvent): void;
}

const ALL_THE_WAY = 2 ** 31;

/** Returns the function that drops the result. */
function find(record: LogQuery & { seq?: number }, onFound: (row?: FoundRow) => void): () => void {
  let wanted = true;
  attempt(engine.logFind({ ...record, step: 0 }).then((row) => wanted && onFound(row)));
  return () => {
    wanted = false;
  };
}

/** Keeps the selected record in view, whether a click, a key or another view chose it. */
export function useSelection(
  query: LogQuery,
  scroll: ScaledScroll,
  follow: boolean,
  shown?: number,
): Selection {
  const { session, filter, mode } = query;
  const seq = usePlace(session, 'frame');
  const [hiddenSeq, setHiddenSeq] = useState<number>();
  const chosenHere = useRef<number>(undefined);
  const steps = useRef(Promise.resolve());
  const measured = scroll.height > 0;

  const select = (chosen: number): void => {
    chosenHere.current = chosen;
    changeLog(session, { follow: false });
    goTo(session, { frame: chosen });
  };

  const onPointedAt = useEffectEvent((row?: FoundRow) => {
    setHiddenSeq(row ? undefined : seq);
    if (!row) return;
    changeLog(session, { follow: false });
    if (!row.inFold) return scroll.reveal(row.position, true);
    find({ ...foldGroup(query, row.seq, false), seq }, (own) => own && scroll.reveal(own.position, true));
  });
  const findPointedAt = useEffectEvent(() => find({ ...query, seq }, (row) => onPointedAt(row)));
  useEffect(() => {
    if (!measured || seq === undefined || seq === chosenHere.current) return undefined;
    chosenHere.current = undefined;
    return findPointedAt();
  }, [seq, measured]);

  const onNewQuery = useEffectEvent((row?: FoundRow) => {
    setHiddenSeq(undefined);
    if (follow) return;
    if (row) scroll.reveal(row.position, true);
    else scroll.scrollTo(0);
  });
  const findSelected = useEffectEvent((changed: Omit<LogQuery, 'folded'>) =>
    find({ ...query, ...changed, seq }, (row) => onNewQuery(row)),
  );
  useEffect(() => findSelected({ session, filter, mode }), [session, filter, mode]);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'c' && (event.ctrlKey || event.metaKey) && shown !== undefined) {
      event.preventDefault();
      return attempt(engine.copyRecord({ session, seq: shown }));
    }
    const page = Math.max(1, Math.floor(scroll.height / ROW_HEIGHT));
    const step = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: ALL_THE_WAY,
      Home: -ALL_THE_WAY,
    }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    // Each step starts from where the one before it ended, however fast the keys repeat.
    const move = steps.current.then(async () => {
      const picked = placeOf(session).frame;
      // The first arrow key selects the call that the detail pane has been following.
      const followed =
        !picked && shown && Math.abs(step) === 1 && (await engine.logFind({ ...query, seq: shown, step: 0 }));
      const row = followed || (await engine.logFind({ ...query, seq: picked, step }));
      if (!row) return;
      select(row.seq);
      scroll.reveal(row.position, false);
    });
    attempt(move);
    steps.current = move.catch(() => undefined);
  };

  return { seq, hidden: filter !== '' && seq !== undefined && hiddenSeq === seq, select, onKeyDown };
}
