import { type ComponentProps, type KeyboardEvent, useId, useState } from 'react';

const PAGE = 8;

interface Combobox<Item> {
  /** The position that Enter would take, or -1. */
  active: number;
  activate: (position: number) => void;
  /** Follows an arrow or page key while there are items, and says whether it did. */
  move: (event: KeyboardEvent) => boolean;
  fieldProps: Pick<ComponentProps<'input'>, 'aria-controls' | 'aria-activedescendant'>;
  listProps: ComponentProps<'div'>;
  optionProps: (item: Item, position: number) => ComponentProps<'div'>;
}

/** The list under a text field that keeps the focus. What Enter, Tab and Escape do is up to the field. */
export function useCombobox<Item>(items: Item[], onChoose: (item: Item) => void, first = -1): Combobox<Item> {
  const id = useId();
  const [active, activate] = useState(first);
  const { length } = items;
  return {
    active,
    activate,
    move(event) {
      const next = {
        ArrowDown: (active + 1) % length,
        ArrowUp: (active > 0 ? active : length) - 1,
        PageDown: Math.min(active + PAGE, length - 1),
        PageUp: Math.max(active - PAGE, 0),
      }[event.key];
      if (length === 0 || next === undefined || event.nativeEvent.isComposing) return false;
      event.preventDefault();
      activate(next);
      return true;
    },
    fieldProps: {
      'aria-controls': length > 0 ? id : undefined,
      'aria-activedescendant': active in items ? `${id}-${active}` : undefined,
    },
    listProps: { id, role: 'listbox', onMouseDown: (event) => event.preventDefault() },
    optionProps: (item, position) => ({
      id: `${id}-${position}`,
      role: 'option',
      'aria-selected': position === active,
      ref: position === active ? (option) => void option?.scrollIntoView({ block: 'nearest' }) : undefined,
      onClick: () => onChoose(item),
    }),
  };
}
