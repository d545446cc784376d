import { useMemo } from 'react';
import { useHostLosses } from '../../core/host-choice';
import type { Mark } from '../../widgets/catalog/entries';

/** For the list's rows: the tools that are the cause of a loss in a host. */
export function useHostMarks(): (id: string) => Mark[] {
  const losses = useHostLosses();
  const hostsByTool = useMemo(() => new Map(losses?.tools), [losses]);
  return (id) => {
    const hosts = hostsByTool.get(id);
    return hosts
      ? [{ text: `lost in ${hosts.length > 1 ? `${hosts.length} hosts` : hosts[0]}`, tone: 'error' }]
      : [];
  };
}
