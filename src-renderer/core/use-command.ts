import { COMMAND_IDS, type CommandId } from '@shared/commands';
import { useEffectEvent, useLayoutEffect } from 'react';
import { engine, onMenuCommand } from './engine';
import { commandFor } from './keys';

/** Where several views offer one command, the last to appear has it. */
const offers = new Set<{ id: CommandId; run: () => void; overOthers: boolean }>();
let isMenuDue = false;

function handlerOf(id: CommandId): (() => void) | undefined {
  const rivals = [...offers].filter((offer) => offer.id === id);
  return (rivals.find(({ overOthers }) => overOthers) ?? rivals.at(-1))?.run;
}

export const availableCommands = (): CommandId[] => COMMAND_IDS.filter(handlerOf);

/** Says whether it ran. An open dialog keeps the keys to itself. */
export function runCommand(id: CommandId): boolean {
  const run = document.querySelector('dialog:modal') ? undefined : handlerOf(id);
  run?.();
  return run !== undefined;
}

function updateMenuSoon(): void {
  if (isMenuDue) return;
  isMenuDue = true;
  queueMicrotask(() => {
    isMenuDue = false;
    void engine.offerCommands({ commands: availableCommands() });
  });
}

/** Offers a command in the palette, in its menu and on its keys, while the view is on screen and `run` is given. */
export function useCommand(
  id: CommandId,
  run: (() => void) | false | undefined,
  { overOthers = false } = {},
): void {
  const runLatest = useEffectEvent(() => run && run());
  const isOffered = Boolean(run);
  useLayoutEffect(() => {
    if (!isOffered) return undefined;
    const offer = { id, run: () => runLatest(), overOthers };
    offers.add(offer);
    updateMenuSoon();
    return () => {
      offers.delete(offer);
      updateMenuSoon();
    };
  }, [id, isOffered, overOthers]);
}

/** `useCommand` for a list of commands. It draws nothing. */
export function Offer({ command, run }: { command: CommandId; run: () => void }): undefined {
  useCommand(command, run);
}

export function listenForCommands(): void {
  onMenuCommand(runCommand);
  // In the capture phase, so that a shortcut also works inside an editor.
  window.addEventListener(
    'keydown',
    (event) => {
      const id = commandFor(event);
      // A held key would make call after call, or close one server after another.
      if (!id || !(event.repeat ? handlerOf(id) : runCommand(id))) return;
      event.preventDefault();
      event.stopPropagation();
    },
    true,
  );
}
