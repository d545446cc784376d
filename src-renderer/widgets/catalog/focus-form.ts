import { clip } from '@shared/format';

const FIELD = '.entry-body :is(input, textarea, select, [role="radio"][tabindex="0"])';
const FRAMES_TO_WAIT = 40;

/** Moves the focus to the first field of this entry's form once it is drawn, or to its button if it has none. */
export function focusForm(name: string, framesLeft = FRAMES_TO_WAIT): void {
  const before = document.activeElement;
  requestAnimationFrame(() => {
    if (document.querySelector('dialog:modal, [role="dialog"]')) return;
    // The user was quicker.
    if (document.activeElement !== before && document.activeElement?.matches('input, textarea')) return;
    const isShown = document.querySelector('.entry-heading h2')?.textContent === clip(name, 300);
    const mayHaveField = framesLeft > 0 && !document.querySelector('.entry-body .no-fields:first-child');
    const target = isShown && document.querySelector<HTMLElement>(mayHaveField ? FIELD : '.send-bar button');
    if (target) target.focus();
    else if (framesLeft) focusForm(name, framesLeft - 1);
  });
}
