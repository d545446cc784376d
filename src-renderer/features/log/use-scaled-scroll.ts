// Chromium caps an element's height, so past some 300,000 rows the scrollbar is drawn to scale. The true
// offset is kept here: the wheel and the keys move it exactly, and only dragging the bar goes through the scale.
import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';

export const ROW_HEIGHT = 26;
const MAX_SCROLL_RANGE = 8_000_000;

const heightForRows = (grid: HTMLElement): number => Math.max(0, grid.clientHeight - ROW_HEIGHT);

export interface ScaledScroll {
  /** How far the rows are scrolled, in pixels. */
  top: number;
  /** The height left for rows under the header. */
  height: number;
  /** How far the scrollbar can travel. */
  range: number;
  scrollTo(top: number): void;
  reveal(position: number, centred: boolean): void;
}

export function useScaledScroll(
  ref: RefObject<HTMLElement | null>,
  rowCount: number,
  follow: boolean,
  setFollow: (follow: boolean) => void,
): ScaledScroll {
  const [height, setHeight] = useState(0);
  const [offset, setOffset] = useState(0);
  const maxTop = Math.max(0, rowCount * ROW_HEIGHT - height);
  const range = Math.min(maxTop, MAX_SCROLL_RANGE);
  const top = follow ? maxTop : Math.min(offset, maxTop);
  const current = useRef({ top, barTop: 0 });
  if (follow && offset !== top) setOffset(top);

  const scrollTo = (wanted: number): void => {
    current.current.top = Math.max(0, wanted);
    setOffset(current.current.top);
  };
  const userScrolled = (wanted: number): void => {
    const atBottom = wanted >= maxTop;
    if (maxTop > 0 && follow !== atBottom) setFollow(atBottom);
    scrollTo(Math.min(wanted, maxTop));
  };

  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const barTop = maxTop && (top / maxTop) * range;
    if (Math.abs(element.scrollTop - barTop) >= 1) element.scrollTop = barTop;
    current.current = { top, barTop: element.scrollTop };
  }, [ref, top, maxTop, range]);

  const onScroll = useEffectEvent((element: HTMLElement) => {
    // A pane that grows moves the bar too, and that is heard of before its new height.
    if (element.scrollTop === current.current.barTop || heightForRows(element) !== height) return;
    current.current.barTop = element.scrollTop;
    userScrolled(element.scrollTop > range - 1 ? maxTop : Math.round((element.scrollTop / range) * maxTop));
  });
  const onWheel = useEffectEvent((event: WheelEvent) => {
    if (event.ctrlKey) return;
    event.preventDefault();
    userScrolled(current.current.top + event.deltaY);
  });

  useEffect(() => {
    const element = ref.current;
    if (!element) return undefined;
    const observer = new ResizeObserver(() => setHeight(heightForRows(element)));
    observer.observe(element);
    const listening = new AbortController();
    element.addEventListener('scroll', () => onScroll(element), { signal: listening.signal });
    element.addEventListener('wheel', (event) => onWheel(event), {
      signal: listening.signal,
      passive: false,
    });
    return () => {
      observer.disconnect();
      listening.abort();
    };
  }, [ref]);

  const reveal = (position: number, centred: boolean): void => {
    const rowTop = position * ROW_HEIGHT;
    const lowest = rowTop + ROW_HEIGHT - height;
    const now = current.current.top;
    if (now >= lowest && now <= rowTop) return;
    scrollTo(centred ? Math.round((rowTop + lowest) / 2) : Math.min(Math.max(now, lowest), rowTop));
  };

  return { top, height, range, scrollTo, reveal };
}
