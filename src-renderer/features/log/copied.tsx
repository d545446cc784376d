import { type ReactNode, useEffect } from 'react';
import { create } from 'zustand';
import { attempt } from '../../core/problems';

const SHOWN_MS = 6000;
const useCopied = create<{ said?: { text: string } }>(() => ({}));

/** Says in the log what is being copied, and what came of it. */
export function announceCopy(copying: Promise<string>): void {
  const say = (text?: string): void =>
    useCopied.setState({ said: text === undefined ? undefined : { text } });
  say('Copying…');
  copying.then(say, () => say());
  attempt(copying);
}

export function CopiedStatus(): ReactNode {
  const { said } = useCopied();
  useEffect(() => {
    const timer = said && setTimeout(() => useCopied.setState({ said: undefined }), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [said]);
  return (
    <p className="log-hidden log-copied" aria-live="polite">
      {said?.text}
    </p>
  );
}
