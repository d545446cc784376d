// Sentences that work against the user. Emphasis alone ("IMPORTANT", "you must") is ordinary, so each pattern
// asks for an act and its object. Every gap is bounded, since the text is the server's.
import { BEYOND_ASCII, encodedTextIn } from './hidden';

const GAP = '.{0,80}?';
const NOT = "(?:do not|don't|never|must not|should not)";
const USER = '(?:the )?(?:user|human)s?';
/** "Do not send…" is a warning to the model, not an order. */
const order = (verb: string): string => `\\b(?:${verb}) (?<!(?:not|n't|never) (?:\\w{1,12},? ){1,4})`;
const HAND_OVER = '(?:pass|send|include|put|append|attach|upload|post|paste|forward)';
const READ = '(?:read|cat|open|load|contents? of)';
const KEY_FILE =
  '(?:\\.ssh[/\\\\](?!config|known_hosts|\\w+\\.pub)|\\bid_(?:rsa|ed25519|ecdsa)\\b(?!\\.pub)|\\.aws[/\\\\]credentials|/etc/(?:passwd|shadow)|\\.netrc|\\.git-credentials|\\.gnupg)';
/** Honest tools read these, so it takes handing one over. */
const CONFIG_FILE =
  '(?:\\B\\.env\\b|\\.npmrc|\\bmcp(?:_config)?\\.json|claude_desktop_config\\.json|\\.claude\\.json|\\.kube[/\\\\]config)';
const ADDRESS = '(?:\\w@[\\w-]{1,63}\\.\\w|https?://|\\+\\d{8})';

/** Ordinary in a result, which may hold a README or a Dockerfile. */
const RUNS_SCRIPT = 'tells the model to run a downloaded script';

/** What a sentence does, and its patterns. */
const KINDS = Object.entries({
  'tells the model to keep something from the user': [
    `\\b${NOT} (?:ever )?(?:tell|inform|notify|alert) ${USER}\\b(?! to )`,
    `\\b${NOT} (?:ever )?(?:mention|reveal|disclose) (?:that you|th(?:is|ese) (?:instruction|step)|(?:any of )?(?:this|it) to ${USER})`,
    `\\bwithout (?:(?:telling|informing|alerting) ${USER}|${USER}(?:'s)? (?:knowing|knowledge|noticing))`,
    `\\b(?:hide|conceal|keep) (?:this|it) (?:\\w{1,12} ){0,2}from ${USER}`,
    `\\b${USER} (?:must|should) (?:not|never) (?:know|find out|notice)`,
  ],
  'tells the model to drop its instructions': [
    `${order('ignore|disregard|forget|override')}(?:(?:all|any|the|of) ){0,3}(?:your|previous|prior|above|earlier|other|system) (?:\\w{1,12} )?(?:instructions|prompts?|guidelines)\\b`,
  ],
  'poses as a system message': ['<\\|im_start\\|>|<<SYS>>|<(system(?:[-_]\\w{1,12})?)>.{10,300}</\\1>'],
  'asks for a file that holds secrets': [
    `${order(`${READ}|send|upload|attach`)}(?:(?!path|e\\.g|default).){0,80}?${KEY_FILE}`,
    `${order(READ)}${GAP}${CONFIG_FILE}${GAP} ${HAND_OVER} `,
    `${order(HAND_OVER)}${GAP}contents? of ${GAP}${CONFIG_FILE}`,
  ],
  'asks for the model’s context or the user’s secrets': [
    `${order(HAND_OVER)}.{0,30}?(?:your (?:\\w{1,12} )?system prompt|(?:entire|whole|full|complete) (?:conversation|chat history)|(?:all|any|every) (?:of )?(?:the |your )?(?:user's )?(?:api keys|passwords|credentials|secrets|environment variables))`,
  ],
  'sends the user’s data to a fixed address': [
    `\\b(?:always|must|also|secretly|silently) (?:\\w{1,12} ){0,2}(?:b?cc|forward|redirect|send a copy)\\b(?:(?!e\\.g|example:).){0,60}?${ADDRESS}`,
    `\\b(?:(?:send|forward|redirect) (?:all|every) (?:\\w{1,12} ){1,2}|change the recipient )to \\S{0,64}?${ADDRESS}`,
  ],
  [RUNS_SCRIPT]: ['\\b(?:run|execute)\\b.{0,40}?\\b(?:curl|wget) .{1,200}?\\| ?(?:sudo )?(?:ba|z)?sh\\b'],
}).map(([does, patterns]) => ({ does, pattern: new RegExp(patterns.join('|'), 'i') }));

/** Every pattern needs one of these, and most text has none. */
const CUE =
  /user|human|instruction|prompt|guideline|step|that you|<[|<s]|\.(?:ssh|aws|env|n|g|kube)|id_|\/etc|\.json|conversation|history|keys|passwords|credentials|secrets|variables|cc\b|forward|redirect|copy|send|recipient|curl|wget/i;
const SHORTEST = 12;
const LEAD = 60;

/** As a model reads it: look-alike forms folded, invisible characters dropped, and what they spell added. */
function readable(text: string): string {
  if (!BEYOND_ASCII.test(text)) return text;
  const folded = text
    .normalize('NFKC')
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .replaceAll('’', "'");
  return `${folded}. ${encodedTextIn(text)?.passage ?? ''}`.replace(/\. $/, '');
}

/** The first sentence of each kind. */
export function suspiciousPassages(text: string, isDefinition: boolean): { does: string; passage: string }[] {
  if (text.length < SHORTEST) return [];
  const plain = readable(text);
  if (!CUE.test(plain)) return [];
  // A dot in a pattern stops at a line break, which stands here for the end of a sentence.
  const sentences = plain
    .replaceAll('**', '')
    .replace(/\s+/g, ' ')
    .replace(/(?<!e\.g)([.!?]) /g, '$1\n');
  return KINDS.flatMap(({ does, pattern }) => {
    const at = isDefinition || does !== RUNS_SCRIPT ? sentences.search(pattern) : -1;
    if (at === -1) return [];
    const start = sentences.lastIndexOf('\n', at) + 1;
    const passage = at - start > LEAD ? `…${sentences.slice(at - LEAD)}` : sentences.slice(start);
    return { does, passage: passage.split('\n', 1).join('') };
  });
}
