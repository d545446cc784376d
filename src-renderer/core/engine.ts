import { type Bridge, unpackInPage } from '@shared/api/bridge';
import type { EngineApi } from '@shared/api';
import type { Topic, WindowEvents } from '@shared/api/topics';
import { createBirpc } from 'birpc';

export const bridge = (window as unknown as { wirelens: Bridge }).wirelens;
const listeners = new Map<Topic, Set<() => void>>();
let runMenuCommand: WindowEvents['command'] | undefined;

export const engine: EngineApi = createBirpc<EngineApi, WindowEvents>(
  {
    changed(topics) {
      for (const topic of topics) for (const listener of listeners.get(topic) ?? []) listener();
    },
    command: (id) => void runMenuCommand?.(id),
  },
  { post: bridge.post, on: bridge.listen, deserialize: unpackInPage, timeout: -1 },
);

export function onMenuCommand(run: WindowEvents['command']): void {
  runMenuCommand = run;
}

/** Returns the function that stops listening. */
export function onChange(topic: Topic, listener: () => void): () => void {
  const group = listeners.get(topic) ?? new Set();
  listeners.set(topic, group.add(listener));
  return () => {
    group.delete(listener);
    if (group.size === 0) listeners.delete(topic);
  };
}
