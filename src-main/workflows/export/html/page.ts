// The shell of every HTML report: one file that loads nothing, in the reader's theme.
import { createHash } from 'node:crypto';
import { formatCount } from '@shared/format';
import type { Excerpt } from '../excerpt';
import { type Content, type Html, html } from './html';
import { STYLES } from './styles';

export type Tone = 'ok' | 'warning' | 'error' | 'info';

export interface Page {
  title: string;
  subtitle?: Content;
  body: Content;
  /** The report's own code. Neither may hold text from a recording. */
  styles?: string;
  script?: string;
}

const hashOf = (code: string): string => `'sha256-${createHash('sha256').update(code).digest('base64')}'`;

export function page({ title, subtitle, body, styles = '', script = '' }: Page): string {
  const css = STYLES + styles;
  const main = html`<main>
    <header>
      <h1>${title}</h1>
      <p class="muted">${subtitle}</p>
    </header>
    ${body}
  </main>`;
  return [
    '<!doctype html><html lang="en"><head><meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; style-src ${hashOf(css)}; script-src ${hashOf(script)}">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    html`<title>${title}</title>`.markup,
    `<style>${css}</style></head><body>`,
    main.markup,
    `<script>${script}</script></body></html>\n`,
  ].join('\n');
}

export function section(title: string, body: Content): Html {
  return html`<section aria-label="${title}">
    <h2>${title}</h2>
    ${body}
  </section>`;
}

export interface Part {
  heading: string;
  count?: number;
  content: Content;
}

/** The sections, after a row of links to them. */
export function sectionsWithContents(parts: Part[]): Html {
  const links = parts.map(
    ({ heading, count }, at) =>
      html`<a href="#part${at}">${heading}${count !== undefined && ` (${formatCount(count)})`}</a>`,
  );
  const sections = parts.map(
    ({ heading, content }, at) => html`<div id="part${at}">${section(heading, content)}</div>`,
  );
  return html`<nav aria-label="Contents">${links}</nav>
    ${sections}`;
}

export function facts(pairs: [label: string, value: Content][]): Html {
  return html`<dl>
    ${pairs.map(
      ([label, value]) =>
        html`<dt>${label}</dt>
          <dd>${value}</dd>`,
    )}
  </dl>`;
}

export function table(headings: string[], rows: Content[][]): Html {
  const head = headings.map((heading) => html`<th>${heading}</th>`);
  const body = rows.map(
    (cells) =>
      html`<tr>
        ${cells.map((cell) => html`<td>${cell}</td>`)}
      </tr>`,
  );
  return html`<table>
    <thead>
      <tr>
        ${head}
      </tr>
    </thead>
    <tbody>
      ${body}
    </tbody>
  </table>`;
}

export function badge(text: string, tone?: Tone): Html {
  return html`<span class="badge ${tone}">${text}</span>`;
}

export function codeBlock({ text, clipped }: Excerpt): Html {
  return html`<pre><code>${text}</code></pre>
    ${clipped && html`<p class="warning">${clipped}</p>`}`;
}
