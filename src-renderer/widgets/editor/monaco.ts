// Monaco with only the features in use. Its JSON language service is left out: it would run a server's
// patterns with no time limit, so problems come from the engine's validator and completions from the form's logic.
import type { Span } from '@shared/json/text';
import * as monaco from 'monaco-editor/editor/editor.api.js';
import EditorWorker from 'monaco-editor/editor/editor.worker.js?worker';
import 'monaco-editor/editor/browser/coreCommands.js';
import 'monaco-editor/editor/contrib/suggest/browser/suggestController.js';
import 'monaco-editor/features/bracketMatching/register.js';
import 'monaco-editor/features/clipboard/register.js';
import 'monaco-editor/features/codicon/register.js';
import 'monaco-editor/features/diffEditor/register.js';
import 'monaco-editor/features/find/register.js';
import 'monaco-editor/features/folding/register.js';
import 'monaco-editor/features/hover/register.js';
import 'monaco-editor/features/linesOperations/register.js';
import 'monaco-editor/features/wordOperations/register.js';
import 'monaco-editor/languages/definitions/yaml/register.js';
import { followSystemTheme } from './themes';

export { monaco };

self.MonacoEnvironment = { getWorker: () => new EditorWorker() };

monaco.languages.register({ id: 'json' });
monaco.languages.setLanguageConfiguration('json', {
  wordPattern: /[^\s"{}[\],:]+/g,
  brackets: [
    ['{', '}'],
    ['[', ']'],
  ],
  autoClosingPairs: [
    { open: '{', close: '}', notIn: ['string'] },
    { open: '[', close: ']', notIn: ['string'] },
    { open: '"', close: '"', notIn: ['string'] },
  ],
});
monaco.languages.setMonarchTokensProvider('json', {
  tokenizer: {
    root: [
      [/"(?:[^"\\]|\\.)*"(?=\s*:)/, 'string.key'],
      [/"(?:[^"\\]|\\.)*"?/, 'string.value'],
      [/-?\d[\d.eE+-]*/, 'number'],
      [/(?:true|false|null)\b/, 'keyword'],
      [/\w+/, ''],
    ],
  },
});
monaco.editor.registerLinkOpener({ open: () => true });
followSystemTheme(monaco.editor);
// The font is fetched on first use, which may be after Monaco has measured its stand-in.
document.fonts.addEventListener('loadingdone', () => monaco.editor.remeasureFonts());

export const EDITOR_OPTIONS = {
  automaticLayout: true,
  fontFamily: "'JetBrains Mono Variable', ui-monospace, monospace",
  fontSize: 12,
  lineHeight: 18,
  padding: { top: 8, bottom: 8 },
  minimap: { enabled: false },
  lineNumbers: 'off',
  lineDecorationsWidth: 0,
  overviewRulerLanes: 0,
  overviewRulerBorder: false,
  renderLineHighlight: 'none',
  guides: { indentation: false },
  bracketPairColorization: { enabled: false },
  scrollBeyondLastLine: false,
  scrollbar: {
    useShadows: false,
    alwaysConsumeMouseWheel: false,
    verticalScrollbarSize: 8,
    horizontalScrollbarSize: 8,
  },
  wordWrap: 'on',
  wrappingIndent: 'indent',
  fixedOverflowWidgets: true,
  tabFocusMode: true,
  // A bracket or quote typed over a selection replaces it, as any other character does.
  autoSurround: 'never',
  links: false,
  renderValidationDecorations: 'on',
  contextmenu: false,
  editContext: false,
  unusualLineTerminators: 'off',
  quickSuggestions: { strings: true, other: true },
  acceptSuggestionOnEnter: 'smart',
  suggest: { showWords: false },
} as const satisfies monaco.editor.IEditorOptions;

export function createModel(text: string, language: string): monaco.editor.ITextModel {
  const model = monaco.editor.createModel(text, language);
  model.updateOptions({
    tabSize: 2,
    indentSize: 2,
    insertSpaces: true,
    bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
  });
  // A line break typed on Windows must be the same byte on the wire as anywhere else.
  if (!text.includes('\r')) model.setEOL(monaco.editor.EndOfLineSequence.LF);
  return model;
}

export function rangeOf(model: monaco.editor.ITextModel, { start, end }: Span): monaco.IRange {
  return monaco.Range.fromPositions(model.getPositionAt(start), model.getPositionAt(end));
}
