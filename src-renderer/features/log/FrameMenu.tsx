import { type ReactNode, useEffect } from 'react';
import { create } from 'zustand';
import type { DetailSubject } from '../../core/detail-subject';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { Slot } from '../../core/slots';
import { ContextMenu, type Point } from '../../ui/ContextMenu';

const useMenu = create<{ open?: { subject: DetailSubject; at: Point; count: number } }>(() => ({}));
const close = (): void => useMenu.setState({ open: undefined });
let count = 0;

export function openMenu(subject: DetailSubject, at: Point): void {
  useMenu.setState({ open: { subject, at, count: ++count } });
}

export function openRowMenu(session: string, seq: number, at: Point): void {
  attempt(
    engine.logDetail({ session, seq }).then((detail) => {
      const part = detail?.parts.find((each) => each.seq === seq);
      if (detail && part) openMenu({ ...detail, part }, at);
    }),
  );
}

/** The record whose menu is open. */
export const useMenuSeq = (): number | undefined => useMenu(({ open }) => open?.subject.part.seq);

export function FrameMenu(): ReactNode {
  const { open } = useMenu();
  useEffect(() => close, []);
  return (
    open && (
      <ContextMenu
        key={open.count}
        label={`Actions on #${open.subject.part.seq}`}
        at={open.at}
        onClose={close}
      >
        <Slot name="frameMenu" props={open.subject} />
      </ContextMenu>
    )
  );
}
