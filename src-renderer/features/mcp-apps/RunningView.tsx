import type { CallView } from '@shared/api/calls';
import type { ViewContext } from '@shared/api/mcp-apps';
import { plural } from '@shared/format';
import type { DisplayMode } from '@shared/mcp-apps/definitions';
import { Bug, CircleStop, RotateCw } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import { engine } from '../../core/engine';
import { fillWithResult } from '../../core/panes';
import { attempt } from '../../core/problems';
import { useSession } from '../../core/session-context';
import { useCommand } from '../../core/use-command';
import { IconButton } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { useMedia } from '../../ui/use-media';
import { dimensionsOf, hostStyles, MAX_INLINE_HEIGHT, useSwitches } from './host-context';
import { type FrameStatus, ViewFrame } from './view-frame';
import { ViewAskCard } from './ViewAskCard';
import { ViewOutput } from './ViewOutput';
import { SwitchesButton, ViewSwitches } from './ViewSwitches';

function useRoom(): [ref: (element: HTMLElement | null) => void, room: { width: number; height: number }] {
  const [element, setElement] = useState<HTMLElement | null>(null);
  const [room, setRoom] = useState({ width: 400, height: 400 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      const { width = 0, height = 0 } = entry?.contentRect ?? {};
      // Behind another tab of Result it has no size, and the view keeps its last.
      if (width > 0) setRoom({ width: Math.floor(width), height: Math.floor(height) });
    });
    if (element) observer.observe(element);
    return () => observer.disconnect();
  }, [element]);
  return [setElement, room];
}

function reachOf({ opened }: FrameStatus): string | undefined {
  if (!opened) return undefined;
  if (opened.offline) return 'offline, from the recording';
  return opened.origins.length > 0 ? `may reach ${plural(opened.origins.length, 'origin')}` : 'no network';
}

/** The view of one call. It is loaded afresh on Reload, and after each restart of the server. */
export function RunningView({ call }: { call: CallView }): ReactNode {
  const { id: session, live, peer } = useSession();
  const { size, locale, partialInput, theme: chosenTheme } = useSwitches();
  const isDark = useMedia('(prefers-color-scheme: dark)');
  const [stage, room] = useRoom();
  const holder = useRef<HTMLDivElement>(null);
  const frame = useRef<ViewFrame>(undefined);
  const chosenMode = useRef<DisplayMode>(undefined);
  const [status, setStatus] = useState<FrameStatus>({});
  const [loads, setLoads] = useState(0);
  const [showsSwitches, setShowsSwitches] = useState(false);
  const { opened, state, error } = status;
  const runs = opened !== undefined && !state?.ended && !error;
  const mode = state?.displayMode ?? 'inline';
  const theme = chosenTheme || (isDark ? 'dark' : 'light');
  const dimensions = dimensionsOf(mode, size, room);
  const context: ViewContext = {
    theme,
    locale: locale || navigator.language,
    platform: size === 'fit' ? 'desktop' : 'mobile',
    containerDimensions: dimensions,
  };

  const input = useEffectEvent(() => ({
    session,
    seq: call.seq,
    partialInput,
    context: { ...context, displayMode: chosenMode.current, styles: hostStyles() },
  }));
  const handshake = live ? peer?.seq : undefined;
  useLayoutEffect(() => {
    if (!holder.current) return undefined;
    const own = (frame.current = new ViewFrame(
      holder.current,
      `The view of ${call.name}`,
      () => input(),
      setStatus,
    ));
    return () => {
      own.close('It was reloaded, or is no longer shown.');
      setStatus({});
    };
    // oxlint-disable-next-line react/exhaustive-effect-dependencies -- Each of the last three loads it afresh.
  }, [call.name, loads, handshake, partialInput]);

  const contextText = JSON.stringify(context);
  useEffect(() => {
    if (runs && frame.current)
      attempt(
        engine.changeViewContext({
          view: frame.current.name,
          context: JSON.parse(contextText) as ViewContext,
        }),
      );
  }, [runs, contextText]);

  // The other panes give way only for a user who is in Result, never for a view that asks by itself.
  const isFullscreen = runs && mode === 'fullscreen';
  useEffect(() => {
    if (!isFullscreen || !holder.current?.closest('.app-view')?.contains(document.activeElement))
      return undefined;
    fillWithResult(true);
    return () => fillWithResult(false);
  }, [isFullscreen]);

  const view = (): string => frame.current?.name ?? '';
  const chooseMode = (displayMode: DisplayMode): void => {
    chosenMode.current = displayMode;
    attempt(engine.changeViewContext({ view: view(), context: { displayMode } }));
  };
  const inspect = (): void => {
    holder.current?.scrollIntoView({ block: 'start', inline: 'start' });
    const { x = 0, y = 0 } = holder.current?.getBoundingClientRect() ?? {};
    attempt(engine.inspectView({ x: x + 8, y: y + 8 }));
  };
  const reload = (): void => setLoads(loads + 1);
  const stop = (): void => frame.current?.stop('You stopped it.');
  useCommand('reloadView', reload);
  useCommand('stopView', runs && stop);
  const respond = (ask: number, allowed: boolean): void => {
    // The button that has the focus is about to go.
    holder.current?.parentElement?.focus({ preventScroll: true });
    attempt(engine.respondToViewAsk({ view: view(), ask, allowed }));
  };
  const height = dimensions.height ?? Math.min(Math.max(state?.height ?? room.height, 24), MAX_INLINE_HEIGHT);
  const ask = state?.ask;

  return (
    <div className="app-view">
      <div className="row app-bar">
        <span className="muted truncate grow" title={[call.view, ...(opened?.origins ?? [])].join('\n')}>
          {['Sandboxed', reachOf(status)].filter(Boolean).join(' · ')}
        </span>
        <SwitchesButton open={showsSwitches} onToggle={() => setShowsSwitches(!showsSwitches)} />
        <IconButton icon={Bug} label="Open the view’s DevTools" disabled={!runs} onClick={inspect} />
        <IconButton icon={RotateCw} label="Reload the view" onClick={reload} />
        <IconButton icon={CircleStop} label="Stop the view" aria-disabled={!runs} onClick={stop} />
      </div>
      {showsSwitches && <ViewSwitches state={state} onMode={chooseMode} />}
      <div ref={stage} className="scroll app-stage" tabIndex={0} role="group" aria-label="View">
        {error && (
          <Notice tone="error" title="The view cannot be shown">
            {error}
          </Notice>
        )}
        {state?.ended && (
          <Notice tone="info" title="The view has stopped">
            {state.ended}
          </Notice>
        )}
        {!opened && !error && <p className="muted">Loading {call.view}…</p>}
        <div
          ref={holder}
          hidden={!runs}
          className={`app-frame ${opened?.prefersBorder === false ? '' : 'bordered'}`}
          style={{ width: dimensions.width, height, colorScheme: theme }}
        />
      </div>
      {state && <ViewOutput state={state} />}
      {ask && <ViewAskCard key={ask.id} ask={ask} onRespond={(allowed) => respond(ask.id, allowed)} />}
    </div>
  );
}
