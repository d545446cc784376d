import type { Input, Output, ProcedureName } from '@shared/api';
import type { Topic } from '@shared/api/topics';
import { messageOf } from '@shared/format';
import { useEffect, useState } from 'react';
import { engine, onChange } from './engine';

export interface Fetched<Data> {
  data?: Data;
  error?: string;
}

interface Options {
  /** Asks again when this changes. */
  topic?: Topic;
  /** Goes on showing the result for the last input until the new one has come. */
  keepPrevious?: boolean;
  /** For a result that is made from all of a session: while changes keep coming, it leaves the engine time for the traffic. */
  costly?: boolean;
}

/** After a costly result has been fetched again, the next request waits this many times as long as that took. */
const REST = 3;

/** A procedure's result, kept current. One request is under way at a time. With no input it asks nothing. */
export function useEngine<Name extends ProcedureName>(
  name: Name,
  input: Input<Name> | undefined,
  { topic, keepPrevious, costly }: Options = {},
): Fetched<Output<Name>> {
  const key = input && JSON.stringify(input);
  const [fetched, setFetched] = useState<Fetched<Output<Name>> & { key?: string }>({});

  useEffect(() => {
    if (key === undefined) return undefined;
    const state = { wanted: true, busy: false, stale: false };
    const ask = async (isFirst = false): Promise<void> => {
      state.stale = state.busy;
      if (state.busy) return;
      state.busy = true;
      const since = performance.now();
      const next = await engine[name](JSON.parse(key) as Input<Name>).then(
        (data) => ({ data }),
        (error: unknown) => ({ error: messageOf(error) }),
      );
      if (!state.wanted) return;
      setFetched({ ...next, key });
      if (costly && !isFirst)
        await new Promise((resolve) => setTimeout(resolve, REST * (performance.now() - since)));
      state.busy = false;
      if (state.stale && state.wanted) void ask();
    };
    void ask(true);
    const stop = topic && onChange(topic, () => void ask());
    return () => {
      state.wanted = false;
      stop?.();
    };
  }, [name, key, topic, costly]);

  return fetched.key === key || (keepPrevious && key !== undefined) ? fetched : {};
}
