import { completionsAt } from '@shared/schema/completions';
import { readSchema } from '@shared/schema/read';
import { monaco, rangeOf } from './monaco';

/** Offers the schema's keys and values in one editor, until it is disposed. */
export function completeFromSchema(editor: monaco.editor.ICodeEditor, schema: string): monaco.IDisposable {
  const shape = readSchema(schema);
  return monaco.languages.registerCompletionItemProvider('json', {
    triggerCharacters: ['"'],
    provideCompletionItems(model, position) {
      if (model !== editor.getModel()) return undefined;
      const text = model.getValue();
      const found = completionsAt(shape, text, model.getOffsetAt(position));
      const quoted = text[found.start] === '"';
      return {
        suggestions: found.items.map((item) => ({
          label: item.label,
          kind: monaco.languages.CompletionItemKind.Property,
          insertText: item.text,
          filterText: quoted ? item.text : item.label,
          detail: item.detail,
          documentation: item.description,
          range: rangeOf(model, found),
        })),
      };
    },
  });
}
