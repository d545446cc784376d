// Whether a response says that the server does not know the Mcp-Session-Id that was sent.
import { asString, dig, tryParse } from './json/values';
import { ERROR_CODES } from './protocol-versions';

const LONGEST_REASON = 4096;
const NAMES_SESSION = /\bsession|not initiali[sz]ed/i;
const UNKNOWN_SESSION =
  /\b(unknown|invalid|expired|no valid|no such|no active|missing) (mcp[- ])?session|\bsession([- _]?id)?:?( \S+)? (is |was |has (been )?)?(not found|expired|terminated|unknown|invalid|does not exist)|\bserver not initiali[sz]ed/i;
/** Under a success status, these codes come from a handler, whose "session" is one of its own. */
const HANDLER_CODES: unknown[] = [-32602, -32603];

/**
 * The specification says 404. Servers also say 400, 401, 410, 500 or even 200, and name the session.
 * `body` is the response's text, or the JSON-RPC message in it.
 */
export function isSessionLost(status: number, body: string): boolean {
  const succeeded = status < 400;
  if (succeeded && (body.length > LONGEST_REASON || !body.includes('"error"'))) return false;
  const error = dig(tryParse(body), 'error');
  const code = dig(error, 'code');
  if (code === ERROR_CODES.methodNotFound) return false;
  if (status === 404 || status === 410) return true;
  const message = asString(dig(error, 'message'));
  if (succeeded) return !HANDLER_CODES.includes(code) && UNKNOWN_SESSION.test(message ?? '');
  return (status === 400 ? NAMES_SESSION : UNKNOWN_SESSION).test(body.slice(0, LONGEST_REASON));
}
