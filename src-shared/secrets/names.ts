// The one list of names that hold secrets, for masking and for redaction. Names are compared as `snake_case` words.

/**
 * `always`: secret wherever it stands. `likely`: secret in a setting, but in a payload only if its value looks
 * random, as `openaiKey` is and `ticketKey` is not. `parameter`: secret in a setting or a URL, but no JSON key.
 */
export type Secrecy = 'always' | 'likely' | 'parameter';

const PASSWORD = 'passw(?:or)?d|passphrase|(?:^|_|db)(?:pass|pwd|pw)';
const KEY_KINDS =
  'api|access|private|secret|signing|encryption|license|account|master|shared|subscription|consumer|auth|admin|role|hmac';
const STRONG = `${PASSWORD}|secret|token|credential|cookie|authorization|jwt|(?:${KEY_KINDS})_?key`;
const ALWAYS = new RegExp(
  `(?:${STRONG}|code_?verifier|client_?assertion|(?:^|_)(?:pat|auth|creds))s?(?:_(?:base|value|hex|b64|base64)|_?\\d+)?$`,
);
const LIKELY = new RegExp(`(?:${STRONG})s?_|_key$`);
const PARAMETER =
  /(?:^|_)(?:sig|signature|hmac|assertion|verifier)$|^(?:key|(?:(?:auth|authorization|access|device)_)?code)$/;
const IS_PASSWORD = new RegExp(`(?:${PASSWORD})$`);

const HARMLESS = new RegExp(
  [
    // How MCP and paged APIs keep their place, and counts.
    '(?:progress|page|next|continuation|sync|max)_?token$',
    '(?:max|min|num|input|output|total|prompt|completion|reasoning|cached|budget)_?tokens$',
    '(?:^|_)(?:public|primary|foreign|sort|partition|cache|idempotency|project|issue|object|row|group)_key$',
    // Switches.
    '^(?:no|skip|disable|enable|use|require|has|is)_|allow_credentials$',
    // These say something about a secret, and do not hold it.
    '_(?:file|path|dir|url|uri|endpoint|servers?|type|type_hint|name|id|env|var|stdin|mode|methods?|supported)$',
    '_(?:count|limit|budget|usage|length|size|ttl|timeout|expiry|at|in|policy|store|provider|required|enabled)$',
  ].join('|'),
);
/** Spares most names, and most texts, a closer look. */
export const MAY_NAME_SECRET =
  /pass|pw|secret|token|cred|cookie|auth|jwt|key|pat(?!h)|sig|hmac|assertion|verifier|code/i;

function wordsOf(name: string): string {
  return name
    .slice(-100)
    .replace(/([a-z\d])(?=[A-Z])/g, '$1_')
    .replace(/[^a-z\d]+/gi, '_')
    .replace(/^_|_$/g, '')
    .toLowerCase();
}

export function secrecyOf(name: string): Secrecy | undefined {
  // In capitals, PWD is the working directory.
  if (!MAY_NAME_SECRET.test(name) || name === 'PWD') return undefined;
  const words = wordsOf(name);
  if (HARMLESS.test(words)) return undefined;
  if (ALWAYS.test(words) || name === 'KEY') return 'always';
  if (PARAMETER.test(words)) return 'parameter';
  if (LIKELY.test(words)) return isVariableName(name) ? 'always' : 'likely';
  return undefined;
}

/** For the name of a flag, a variable, a header or a URL's parameter. */
export const looksSecret = (name: string): boolean => secrecyOf(name) !== undefined;

export const isVariableName = (name: string): boolean => /^[A-Z][A-Z\d_]*$/.test(name);

/** Unlike a token, a password may hold spaces and punctuation. */
export const isPasswordName = (name: string): boolean => IS_PASSWORD.test(wordsOf(name));
