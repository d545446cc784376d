import type { Span } from '@shared/json/text';
import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react';
import { useValidation } from '../../core/use-validation';
import { completeFromSchema } from './completion';
import { problemMarks, syntaxMarks, type Mark } from './marks';
import { EDITOR_OPTIONS, createModel, monaco, rangeOf } from './monaco';

export interface JsonEditorProps {
  label: string;
  value: string;
  /** Without it the text is read-only. */
  onChange?: (text: string) => void;
  /** JSON text to complete from and validate against. A `$ref` is never fetched. */
  schema?: string;
  marks?: Mark[];
  /** What a search found. The first is scrolled to. */
  hits?: Span[];
  /** The line to show and put the caret on. A new object shows it again. */
  place?: { line: number };
  /** YAML has its lines numbered. */
  language?: 'json' | 'yaml' | 'plaintext';
}

const SEVERITIES = { error: monaco.MarkerSeverity.Error, warning: monaco.MarkerSeverity.Warning };

export default function MonacoEditor({
  label,
  value,
  onChange,
  schema,
  marks,
  hits,
  place,
  language = 'json',
}: JsonEditorProps): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<monaco.editor.IStandaloneCodeEditor>(undefined);
  /** The text that the editor holds, as the parent knows it. */
  const shown = useRef<string>(undefined);
  const readOnly = !onChange;
  const { problems } = useValidation(schema, value);
  const report = useEffectEvent((text: string) => onChange?.(text));

  useLayoutEffect(() => {
    const created = monaco.editor.create(host.current as HTMLDivElement, { ...EDITOR_OPTIONS, model: null });
    created.onDidChangeModelContent(() => {
      shown.current = created.getValue();
      report(shown.current);
    });
    editor.current = created;
    return () => {
      created.getModel()?.dispose();
      created.dispose();
      shown.current = undefined;
    };
  }, []);

  useLayoutEffect(() => {
    editor.current?.updateOptions({ ariaLabel: label, readOnly, domReadOnly: readOnly });
    if (language === 'yaml') editor.current?.updateOptions({ lineNumbers: 'on', lineNumbersMinChars: 3 });
  }, [label, readOnly, language]);

  // Text from outside gets a model of its own, so Undo never brings back another tool's arguments.
  useLayoutEffect(() => {
    const previous = editor.current?.getModel();
    if (shown.current === value && previous?.getLanguageId() === language) return;
    shown.current = value;
    editor.current?.setModel(createModel(value, language));
    previous?.dispose();
  }, [value, language]);

  useEffect(() => {
    const model = editor.current?.getModel();
    if (!model) return;
    const syntax = readOnly || language !== 'json' ? [] : syntaxMarks(value);
    const markers = [...(marks ?? []), ...syntax, ...problemMarks(value, problems)].map((mark) => ({
      ...rangeOf(model, mark),
      severity: SEVERITIES[mark.tone],
      message: mark.message ?? mark.tone,
    }));
    monaco.editor.setModelMarkers(model, 'wirelens', markers);
  }, [value, language, readOnly, marks, problems]);

  useEffect(() => {
    const model = editor.current?.getModel();
    if (!model || !value || !hits?.length) return undefined;
    const decorations = editor.current?.createDecorationsCollection(
      hits.map((hit) => ({ range: rangeOf(model, hit), options: { inlineClassName: 'search-hit' } })),
    );
    return () => decorations?.clear();
  }, [value, hits]);

  const firstHit = hits?.[0];
  const firstMark = marks?.[0]?.start;
  useEffect(() => {
    const offset = firstHit?.start ?? firstMark;
    const position = offset === undefined ? undefined : editor.current?.getModel()?.getPositionAt(offset);
    // Marks come and go while someone types, and must not scroll the caret away.
    if (
      position &&
      !(editor.current?.hasTextFocus() && editor.current.getModel()?.getLanguageId() === 'yaml')
    )
      editor.current?.revealPositionInCenterIfOutsideViewport(position, monaco.editor.ScrollType.Immediate);
  }, [firstHit, firstMark]);

  useEffect(() => {
    const model = editor.current?.getModel();
    if (!model || !place) return undefined;
    const lineNumber = Math.min(place.line, model.getLineCount());
    const position = { lineNumber, column: model.getLineFirstNonWhitespaceColumn(lineNumber) };
    editor.current?.setPosition(position);
    editor.current?.revealPositionInCenterIfOutsideViewport(position, monaco.editor.ScrollType.Immediate);
    const decorations = editor.current?.createDecorationsCollection([
      {
        range: monaco.Range.fromPositions(position),
        options: { isWholeLine: true, className: 'shown-line' },
      },
    ]);
    return () => decorations?.clear();
  }, [place]);

  useEffect(() => {
    if (!editor.current || schema === undefined || readOnly) return undefined;
    const completion = completeFromSchema(editor.current, schema);
    return () => completion.dispose();
  }, [schema, readOnly]);

  return <div ref={host} />;
}
