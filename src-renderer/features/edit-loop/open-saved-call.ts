import type { SavedCall } from '@shared/api/edit-loop';
import type { SessionSummary } from '@shared/api/workspace';
import { putInForm } from '../../widgets/catalog/drafts';
import { focusForm } from '../../widgets/catalog/focus-form';
import { engine } from '../../core/engine';

async function sessionOf(server: string): Promise<SessionSummary | undefined> {
  return (await engine.workspace({})).sessions.find(({ live, name }) => live && name === server);
}

/** Puts it in its tool's form, and connects its server if need be. It sends nothing. */
export async function openSavedCall({ server, tool, arguments: args }: SavedCall): Promise<void> {
  if (!(await sessionOf(server))) await engine.connectSaved({ name: server });
  const session = await sessionOf(server);
  if (!session) return;
  putInForm(session, 'tools', tool, args);
  await engine.select({ session: session.id });
  focusForm(tool);
}
