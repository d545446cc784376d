import type { PendingInput } from '@shared/api/calls';
import { textAt } from '@shared/json/text';
import { type ReactNode, createElement, useRef } from 'react';
import { useCommand } from '../../core/use-command';
import { useEngine } from '../../core/use-engine';
import { useSession } from '../../core/session-context';
import { FormElicitation } from './FormElicitation';
import { UrlElicitation } from './UrlElicitation';
import { Sampling } from './Sampling';
import './input-requests.css';

function viewOf({ method, params }: PendingInput): typeof FormElicitation {
  if (method === 'sampling/createMessage') return Sampling;
  return textAt(params, ['mode']) === '"url"' ? UrlElicitation : FormElicitation;
}

/** The oldest question that the server waits on. It covers its parent only, so the log stays in reach. */
export function InputRequests(): ReactNode {
  const { id: session, live } = useSession();
  const { data: questions } = useEngine('questions', live ? { session } : undefined, {
    topic: `calls:${session}`,
  });
  const layer = useRef<HTMLDivElement>(null);

  const [question, ...others] = questions ?? [];
  // Ctrl+Enter answers, and never calls the tool beneath again.
  const answer = (): void => {
    if (layer.current?.contains(document.activeElement))
      layer.current.querySelector<HTMLElement>('[aria-keyshortcuts]')?.click();
  };
  useCommand('send', question && answer, { overOthers: true });

  if (!question) return null;
  return (
    <div ref={layer} className="question-layer">
      {createElement(viewOf(question), { key: question.id, question, waiting: others.length })}
    </div>
  );
}
