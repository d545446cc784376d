// The authorization settings as the server editor holds them.
import type { LoginSettings } from '@shared/login-settings';

export interface LoginDraft extends Omit<LoginSettings, 'params' | 'waitSeconds'> {
  params: string[][];
  waitSeconds: string;
}

export function loginDraftOf({ params = {}, waitSeconds, ...rest }: LoginSettings = {}): LoginDraft {
  // With no method a token decides, and the editor has to show the field that it is in.
  const method = rest.method ?? (rest.token ? 'token' : undefined);
  return { ...rest, method, params: Object.entries(params), waitSeconds: String(waitSeconds ?? '') };
}

export function usesToken({ method }: LoginDraft): boolean {
  return method === 'token' || method === 'jwt-bearer' || method === 'enterprise';
}

/** Throws an Error that names the field at fault. Undefined if nothing is set. */
export function loginSettingsOf(
  draft: LoginDraft,
  params?: Record<string, string>,
): LoginSettings | undefined {
  const waitSeconds = draft.waitSeconds.trim() ? Number(draft.waitSeconds) : undefined;
  if (waitSeconds !== undefined && !(waitSeconds > 0 && waitSeconds <= 86_400))
    throw new Error('Browser timeout must be a number of seconds above 0 and up to 86,400.');
  const token = usesToken(draft) ? draft.token : undefined;
  if (usesToken(draft) && !token?.trim()) throw new Error('This authorization method needs a token.');
  const set = Object.entries({ ...draft, token, params, waitSeconds })
    .map(([name, value]) => [name, typeof value === 'string' ? value.trim() : value])
    .filter(([, value]) => value !== undefined && value !== '');
  return set.length > 0 ? (Object.fromEntries(set) as LoginSettings) : undefined;
}
