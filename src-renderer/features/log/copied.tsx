import { type ReactNode, useEffect } from 'react';
import { create } from 'zustand';
import { attempt } from '../../core/problems';

const SHOWN_MS = 6000;
const useCopied = create<{ said?: { text: string } }>(() => ({}));

/** Says in the log what has been copied, once it has. */
export function announceCopy(copying: Promise<string>): void {
  attempt(copying.then((text) => useCopied.setState({ said: { text } })));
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
