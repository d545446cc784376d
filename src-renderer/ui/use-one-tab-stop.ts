import { type HTMLAttributes, useLayoutEffect, useRef } from 'react';

const CONTROLS = 'button:not([role="tab"], [role="menuitem"], :disabled)';
const controlsIn = (element?: Element | null): HTMLElement[] => [
  ...(element?.querySelectorAll<HTMLElement>(CONTROLS) ?? []),
];

/** Props that make a list of buttons one stop for Tab. Up and Down move between its items, Left and Right within one. */
export function useOneTabStop(): Pick<HTMLAttributes<HTMLElement>, 'onFocus' | 'onKeyDown'> & {
  ref: (list: HTMLElement | null) => void;
} {
  const list = useRef<HTMLElement>(null);
  const last = useRef<HTMLElement>(null);
  const placeStop = (): void => {
    const controls = controlsIn(list.current);
    const stop =
      controls.find((control) => control === last.current) ??
      controls.find((control) => control.ariaCurrent === 'true') ??
      controls[0];
    for (const control of controls) control.tabIndex = control === stop ? 0 : -1;
  };
  useLayoutEffect(placeStop);
  return {
    ref: (element) => void (list.current = element),
    onFocus({ target }) {
      if (!target.matches(CONTROLS)) return;
      last.current = target;
      placeStop();
    },
    onKeyDown(event) {
      const focused = event.target as HTMLElement;
      if (!focused.matches(CONTROLS)) return;
      const items = [...event.currentTarget.children];
      const own = controlsIn(items.find((item) => item.contains(focused)));
      const firsts = items.flatMap((each) => controlsIn(each).slice(0, 1));
      const row = firsts.findIndex((first) => first === own[0]);
      const targets: Record<string, HTMLElement | undefined> = {
        ArrowUp: firsts[row - 1],
        ArrowDown: firsts[row + 1],
        Home: firsts[0],
        End: firsts.at(-1),
        ArrowLeft: own[own.indexOf(focused) - 1],
        ArrowRight: own[own.indexOf(focused) + 1],
      };
      if (!(event.key in targets)) return;
      event.preventDefault();
      targets[event.key]?.focus();
    },
  };
}
