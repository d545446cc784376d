import { COMMAND_IDS, type CommandId, COMMANDS } from '@shared/commands';

const IS_MAC = navigator.userAgent.includes('Macintosh');

/** A command's shortcut as this platform writes it. */
export function shortcutOf(id: CommandId): string | undefined {
  const keys = COMMANDS[id].keys?.replace('Enter', '↵');
  return keys && (IS_MAC ? keys.replace(/^(Shift\+)?/, (shift) => (shift ? '⇧⌘' : '⌘')) : `Ctrl+${keys}`);
}

/** Digits go by their place on the keyboard, and so do the letters of a layout that has no Latin ones. */
function keyName({ key, code }: KeyboardEvent): string {
  if (code.startsWith('Digit') || /^\P{ASCII}$/u.test(key)) return code.replace(/^(Digit|Key)/, '');
  return key.length === 1 ? key.toUpperCase() : key;
}

export function commandFor(event: KeyboardEvent): CommandId | undefined {
  if (!(IS_MAC ? event.metaKey : event.ctrlKey) || event.altKey) return undefined;
  const keys = (event.shiftKey ? 'Shift+' : '') + keyName(event);
  // Some layouts need Shift to type a sign at all.
  const sign = /^\p{P}$/u.test(event.key) && COMMAND_IDS.find((id) => COMMANDS[id].keys === event.key);
  return sign || COMMAND_IDS.find((id) => COMMANDS[id].keys === keys);
}
