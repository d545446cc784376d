import type { CommandId } from '@shared/commands';
import type { KeyboardEvent } from 'react';
import { shortcutOf } from '../../core/keys';
import { runCommand, useCommand } from '../../core/use-command';

type FieldCommand = Extract<CommandId, `${string}Field`>;

/** Props for a button beside a field. Tab passes it by, since the next space typed would press it, and it has keys. */
export function switchProps(
  command: FieldCommand,
  action: string,
): { tabIndex: number; title: string; 'data-command': string } {
  return { tabIndex: -1, title: `${action} (${shortcutOf(command)})`, 'data-command': command };
}

function pressSwitch(command: FieldCommand): void {
  const field = document.activeElement?.closest('.form-field, .text-argument');
  field?.querySelector<HTMLElement>(`:scope > :not(.form-inside) [data-command="${command}"]`)?.click();
}

/** Offers the keys that press the switches of whichever field has the focus. */
export function useFieldKeys(offered: boolean): void {
  useCommand('omitField', offered && (() => pressSwitch('omitField')));
  useCommand('emptyField', offered && (() => pressSwitch('emptyField')));
  useCommand('nullField', offered && (() => pressSwitch('nullField')));
}

/** Enter in a field of one line sends. Shift+Enter starts a second line, and from then on Enter does too. */
export function sendOnEnter(event: KeyboardEvent<HTMLInputElement | HTMLTextAreaElement>): void {
  const { key, shiftKey, altKey, repeat, nativeEvent, currentTarget } = event;
  if (key !== 'Enter' || shiftKey || altKey || nativeEvent.isComposing || currentTarget.value.includes('\n'))
    return;
  event.preventDefault();
  if (!repeat) runCommand('send');
}
