// Finds the addresses that a view's HTML plainly loads. What a script puts together shows only when it runs.
import type { CspList } from '@shared/mcp-apps/csp';
import { Parser } from 'htmlparser2';

export interface OutsideUrl {
  url: string;
  list: CspList;
}

const LOADING_TAGS = new Set(['script', 'img', 'audio', 'video', 'source', 'track']);
const LOADING_LINKS = /\b(stylesheet|preload|modulepreload)\b/i;
const IN_STYLE = /(?:url\(\s{0,9}["']?|@import\s{0,9}["'])((?:https?:)?\/\/[^\s"')]{1,2000})/gi;
const IMPORTED = /\b(?:import\s?\(?|from)\s{0,9}["'](https?:\/\/[^\s"']{1,2000})["']/g;
const CONNECTED =
  /\b(?:fetch|WebSocket|EventSource)\(\s{0,9}["'`]((?:http|ws)s?:\/\/[^\s"'`$]{1,2000})["'`]/g;

export function outsideUrls(html: string): OutsideUrl[] {
  const found: OutsideUrl[] = [];
  const add = (list: CspList, written = ''): void => {
    const url = written.trim().replace(/^\/\//, 'https://');
    if (/^(http|ws)s?:\/\//i.test(url) && URL.canParse(url)) found.push({ url, list });
  };
  const addAll = (list: CspList, text: string, pattern: RegExp): void => {
    for (const [, url] of text.matchAll(pattern)) add(list, url);
  };
  let text = '';
  let isCode = false;
  new Parser({
    onopentag(tag, { src, href, poster, rel = '', style = '', type = '' }) {
      text = '';
      isCode = tag === 'script' && /^(module|.*javascript)?$/i.test(type);
      if (LOADING_TAGS.has(tag)) for (const url of [src, poster]) add('resourceDomains', url);
      else if (tag === 'link' && LOADING_LINKS.test(rel)) add('resourceDomains', href);
      else if (tag === 'iframe') add('frameDomains', src);
      else if (tag === 'base') add('baseUriDomains', href);
      addAll('resourceDomains', style, IN_STYLE);
    },
    ontext: (piece) => void (text += piece),
    onclosetag(tag) {
      if (tag === 'style') addAll('resourceDomains', text, IN_STYLE);
      if (tag !== 'script' || !isCode) return;
      const code = text.replace(/^[ \t]*(\/\/|\/?\*).*$/gm, '');
      addAll('resourceDomains', code, IMPORTED);
      addAll('connectDomains', code, CONNECTED);
    },
  }).end(html);
  return found;
}
