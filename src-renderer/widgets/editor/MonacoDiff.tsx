import { type ReactNode, useLayoutEffect, useRef } from 'react';
import { EDITOR_OPTIONS, createModel, monaco } from './monaco';

export interface JsonDiffProps {
  label: string;
  before: string;
  after: string;
}

export default function MonacoDiff({ label, before, after }: JsonDiffProps): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const editor = monaco.editor.createDiffEditor(host.current as HTMLDivElement, {
      ...EDITOR_OPTIONS,
      readOnly: true,
      lineDecorationsWidth: 16,
      useInlineViewWhenSpaceIsLimited: false,
      ignoreTrimWhitespace: false,
      renderOverviewRuler: false,
      renderGutterMenu: false,
      hideUnchangedRegions: { enabled: true, contextLineCount: 2 },
    });
    const models = { original: createModel(before, 'json'), modified: createModel(after, 'json') };
    const viewModel = editor.createViewModel(models);
    editor.setModel(viewModel);
    // Monaco blanks the labels whenever other options change, as they do up to here.
    const labels: monaco.editor.IDiffEditorConstructionOptions = {
      originalAriaLabel: `${label}, before`,
      modifiedAriaLabel: `${label}, after`,
    };
    editor.updateOptions(labels);
    return () => {
      editor.setModel(null);
      for (const part of [viewModel, editor, models.original, models.modified]) part.dispose();
    };
  }, [label, before, after]);
  return <div ref={host} />;
}
