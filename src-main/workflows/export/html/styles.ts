/** The window's colours, with the system's fonts. */
export const STYLES = `
:root {
  color-scheme: light dark;
  --background: light-dark(#ffffff, #14161b);
  --raised: light-dark(#f1f3f6, #1b1e25);
  --line: light-dark(#dfe3e9, #282c35);
  --text: light-dark(#1b1f27, #e3e6ec);
  --muted: light-dark(#5d6675, #949cab);
  --accent: light-dark(#245bd6, #7aa7ff);
  --server: light-dark(#7b3fd1, #c49bff);
  --ok: light-dark(#12754a, #5fd09a);
  --warning: light-dark(#8a5a00, #f0b95a);
  --error: light-dark(#c02a2a, #ff8585);
  --mono: 12.5px/1.5 ui-monospace, 'SF Mono', Menlo, Consolas, 'DejaVu Sans Mono', monospace;
}
* { box-sizing: border-box }
[hidden] { display: none !important }
body { margin: 0; background: var(--background); color: var(--text); font: 14px/1.5 system-ui, sans-serif }
main { max-width: 1100px; margin: auto; padding: 28px 24px 64px; overflow-wrap: anywhere }
h1 { margin: 0; font-size: 22px }
h2 { margin: 32px 0 8px; font-size: 16px }
h3 { margin: 0; font-size: inherit }
p, ul { margin: 4px 0 }
nav { display: flex; flex-wrap: wrap; gap: 4px 20px; margin-top: 16px }
a { color: var(--accent) }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -1px }
code { font: var(--mono); font-variant-ligatures: none; unicode-bidi: isolate }
pre { margin: 6px 0; padding: 10px 12px; border-radius: 6px; background: var(--raised); white-space: pre-wrap }
dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: 2px 20px; margin: 16px 0 }
dt, th, .muted { color: var(--muted) }
dd { margin: 0 }
table { width: 100%; border-collapse: collapse }
th, td { padding: 4px 16px 4px 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: baseline }
th { font-weight: 400; white-space: nowrap }
td { overflow-wrap: break-word }
td code { overflow-wrap: anywhere }
article { margin: 8px 0; padding: 10px 12px; border: 1px solid var(--line); border-radius: 6px }
input, select { padding: 5px 8px; border: 1px solid var(--muted); border-radius: 6px; background: var(--background); color: inherit; font: inherit }
.badge { padding: 0 7px; border: 1px solid; border-radius: 10px; font-size: 12px; font-weight: 400; white-space: nowrap }
.ok { color: var(--ok) }
.warning { color: var(--warning) }
.error { color: var(--error) }
.info, .client { color: var(--accent) }
.server { color: var(--server) }
@media (width < 700px) { main { padding-inline: 12px } th, td { padding-right: 6px } table { font-size: 12px; table-layout: fixed } th, td .badge { white-space: normal } }
`;
