// Edits to test files that are not saved yet. They outlive the window, since closing it asks nothing.
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { engine } from '../../core/engine';

export interface Draft {
  text: string;
  /** What the file held when the edit began, or was last saved. */
  base: string;
  /** Its base before that save, which the page may still have as the file's text. */
  replaced?: string;
}

/** By the file's path. */
export const useDrafts = create<Record<string, Draft | undefined>>()(
  persist(() => ({}), { name: 'test-drafts' }),
);

export const isUnsaved = (draft?: Draft): draft is Draft => draft !== undefined && draft.text !== draft.base;
export const setDraft = (file: string, draft?: Draft): void => void useDrafts.setState({ [file]: draft });

/** Rejects if the file holds anything but `over`, which is by default what the edit began with. */
export async function saveDraft(session: string, file: string, over?: string): Promise<void> {
  const draft = useDrafts.getState()[file];
  if (!isUnsaved(draft)) return;
  const before = over ?? draft.base;
  await engine.writeTestFile({ session, file, text: draft.text, before });
  setDraft(file, {
    text: useDrafts.getState()[file]?.text ?? draft.text,
    base: draft.text,
    replaced: before,
  });
}
