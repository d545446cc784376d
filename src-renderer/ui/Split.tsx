import { Fragment, type ReactNode, useEffect, useRef } from 'react';
import { Group, Panel, Separator, useDefaultLayout, useGroupRef } from 'react-resizable-panels';
import { LOW, NARROW, useMedia } from './use-media';

/** What is left of each pane's least size in a small window. */
const SQUEEZE = 0.7;

interface SplitProps {
  /** The sizes are remembered under this name. A new name brings its own sizes to the same panes. */
  id: string;
  orientation?: 'horizontal' | 'vertical';
  panes: {
    id: string;
    /** A share, such as `'30%'`. */
    size?: string;
    /** In pixels. */
    min: number;
    /** It takes no room, or only what its content needs. It keeps its state, and its size for later. */
    fold?: 'away' | 'to-content';
    /** An element id for the divider in front of it. */
    divider?: string;
    content: ReactNode;
  }[];
}

/** Panes without a size divide what is left. */
function sharesOf(panes: SplitProps['panes']): Record<string, number> {
  const given = panes.flatMap(({ size }) => (size ? Number.parseFloat(size) : []));
  const rest = given.reduce((left, share) => left - share, 100) / (panes.length - given.length);
  return Object.fromEntries(panes.map(({ id, size }) => [id, size ? Number.parseFloat(size) : rest]));
}

export function Split({ id, orientation = 'horizontal', panes }: SplitProps): ReactNode {
  const layout = useDefaultLayout({ id, storage: localStorage, onlySaveAfterUserInteractions: true });
  const group = useGroupRef();
  const isSmall = useMedia(orientation === 'horizontal' ? NARROW : LOW);
  const hasFold = panes.some(({ fold }) => fold);
  const laidOut = useRef(id);
  useEffect(() => {
    if (laidOut.current === id) return;
    laidOut.current = id;
    group.current?.setLayout(layout.defaultLayout ?? sharesOf(panes));
  });
  return (
    <Group
      groupRef={group}
      orientation={orientation}
      defaultLayout={layout.defaultLayout}
      onLayoutChanged={layout.onLayoutChanged}
      disabled={hasFold}
      className={hasFold ? 'grow split-folded' : 'grow'}
    >
      {panes.map((pane, position) => (
        <Fragment key={pane.id}>
          {position > 0 && (
            <Separator className="split-handle" id={pane.divider} title={`Resize ${pane.id}`} />
          )}
          <Panel
            id={pane.id}
            defaultSize={pane.size}
            minSize={isSmall ? pane.min * SQUEEZE : pane.min}
            data-fold={pane.fold}
            style={{ overflow: 'hidden' }}
          >
            {pane.content}
          </Panel>
        </Fragment>
      ))}
    </Group>
  );
}
