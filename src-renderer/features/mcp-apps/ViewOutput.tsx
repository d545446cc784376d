import type { ViewState } from '@shared/api/mcp-apps';
import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { FrameLink } from '../../widgets/session/FrameLink';

/** What the view would tell the chat and the model, and what went wrong in it. */
export function ViewOutput({ state: { chat, modelContext, problems } }: { state: ViewState }): ReactNode {
  if (chat.length + problems.length === 0 && !modelContext) return undefined;
  return (
    <section className="app-output stack" aria-label="From the view" tabIndex={0}>
      {problems.map(({ message, seq }) => (
        <p key={message} className="app-problem">
          <CircleAlert className="tone-error" role="img" aria-label="problem" />
          <span>
            {message} {seq !== undefined && <FrameLink seq={seq} />}
          </span>
        </p>
      ))}
      {modelContext && (
        <div>
          <h3>To the model</h3>
          <pre dir="auto">{modelContext}</pre>
        </div>
      )}
      {chat.length > 0 && (
        <div>
          <h3>To the chat</h3>
          {chat.map((text, position) => (
            <pre key={position} dir="auto">
              {text}
            </pre>
          ))}
        </div>
      )}
    </section>
  );
}
