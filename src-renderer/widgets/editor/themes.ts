import type { editor } from 'monaco-editor/editor/editor.api.js';

/** Monaco takes only hex colours, so each token of theme.css is read as it stands now. */
function colourOf(token: string): string {
  const probe = document.body.appendChild(document.createElement('span'));
  probe.style.color = `var(--${token})`;
  const channels = getComputedStyle(probe).color.match(/\d+/g) ?? [];
  probe.remove();
  const hex = channels.slice(0, 3).map((channel) => Number(channel).toString(16).padStart(2, '0'));
  return `#${hex.join('')}`;
}

function currentTheme(dark: boolean): editor.IStandaloneThemeData {
  // On white, any stronger tint leaves the text too little contrast.
  const [line, word] = dark ? ['14', '28'] : ['0c', '16'];
  return {
    base: dark ? 'vs-dark' : 'vs',
    inherit: false,
    rules: [
      { token: '', foreground: colourOf('text'), background: colourOf('background') },
      { token: 'string.key', foreground: colourOf('accent') },
      { token: 'string.value', foreground: colourOf('ok') },
      { token: 'type.yaml', foreground: colourOf('accent') },
      { token: 'string.yaml', foreground: colourOf('ok') },
      { token: 'comment', foreground: colourOf('muted') },
      { token: 'number', foreground: colourOf('warning') },
      { token: 'keyword', foreground: colourOf('server') },
    ],
    colors: {
      // Creating another editor turns the brackets' colours back on in the models that exist.
      ...Object.fromEntries(
        [1, 2, 3].map((level) => [`editorBracketHighlight.foreground${level}`, colourOf('text')]),
      ),
      focusBorder: colourOf('accent'),
      'editor.background': colourOf('background'),
      'editor.foreground': colourOf('text'),
      'editor.selectionBackground': `${colourOf('accent')}40`,
      'editorLineNumber.foreground': colourOf('muted'),
      'editorLineNumber.activeForeground': colourOf('text'),
      'editorError.foreground': colourOf('error'),
      'editorWarning.foreground': colourOf('warning'),
      'editorWidget.background': colourOf('raised'),
      'editorWidget.border': colourOf('line'),
      'editorBracketMatch.background': colourOf('selected'),
      'editorBracketMatch.border': colourOf('selected'),
      'editorSuggestWidget.selectedBackground': colourOf('selected'),
      'editorSuggestWidget.selectedForeground': colourOf('text'),
      'editorSuggestWidget.selectedIconForeground': colourOf('text'),
      'editorSuggestWidget.focusHighlightForeground': colourOf('accent'),
      'diffEditor.insertedLineBackground': `${colourOf('ok')}${line}`,
      'diffEditor.insertedTextBackground': `${colourOf('ok')}${word}`,
      'diffEditor.removedLineBackground': `${colourOf('error')}${line}`,
      'diffEditor.removedTextBackground': `${colourOf('error')}${word}`,
    },
  };
}

export function followSystemTheme(editors: typeof editor): void {
  const dark = matchMedia('(prefers-color-scheme: dark)');
  const apply = (): void => {
    editors.defineTheme('wirelens', currentTheme(dark.matches));
    editors.setTheme('wirelens');
  };
  dark.addEventListener('change', apply);
  apply();
}
