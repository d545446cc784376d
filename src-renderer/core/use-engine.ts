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
}

/** A procedure's result, kept current. One request is under way at a time. With no input it asks nothing. */
export function useEngine<Name extends ProcedureName>(
  name: Name,
  input: Input<Name> | undefined,
  { topic, keepPrevious }: Options = {},
): Fetched<Output<Name>> {
  const key = input && JSON.stringify(input);
  const [fetched, setFetched] = useState<Fetched<Output<Name>> & { key?: string }>({});

  useEffect(() => {
    if (key === undefined) return undefined;
    const state = { wanted: true, busy: false, stale: false };
    const ask = async (): Promise<void> => {
      state.stale = state.busy;
      if (state.busy) return;
      state.busy = true;
      const next = await engine[name](JSON.parse(key) as Input<Name>).then(
        (data) => ({ data }),
        (error: unknown) => ({ error: messageOf(error) }),
      );
      state.busy = false;
      if (!state.wanted) return;
      setFetched({ ...next, key });
      if (state.stale) void ask();
    };
    void ask();
    const stop = topic && onChange(topic, () => void ask());
    return () => {
      state.wanted = false;
      stop?.();
    };
  }, [name, key, topic]);

  return fetched.key === key || (keepPrevious && key !== undefined) ? fetched : {};
}
