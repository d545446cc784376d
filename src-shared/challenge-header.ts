// Where a response asks for authorization, which a gateway may have moved.
import type { HeaderList } from './records';

interface Head {
  status: number;
  headers: HeaderList;
}

export interface ChallengeHeader {
  text: string;
  /** The header's name, where it is not `WWW-Authenticate`. Amazon API Gateway puts `x-amzn-Remapped-` in front. */
  renamedTo?: string;
}

export const isRedirect = (status: number): boolean => [301, 302, 303, 307, 308].includes(status);

export function challengeHeaderIn(headers: HeaderList): ChallengeHeader | undefined {
  const named = (pattern: RegExp): HeaderList => headers.filter(([name]) => pattern.test(name));
  const standard = named(/^www-authenticate$/i);
  const lines = standard.length > 0 ? standard : named(/-www-authenticate$/i);
  if (lines.length === 0) return undefined;
  return {
    text: lines.map(([, value]) => value).join(', '),
    renamedTo: lines === standard ? undefined : lines[0]?.[0],
  };
}

/** A 401, a 403, or a redirect to a sign-in page that also says where the OAuth metadata is. */
export function refusesAccess({ status, headers }: Head): boolean {
  if (status === 401 || status === 403) return true;
  return isRedirect(status) && /\bresource_metadata\s*=/i.test(challengeHeaderIn(headers)?.text ?? '');
}
