// Keeps notes, and says on stderr which one it deletes. SEED is the text of two notes that others left there.
// Its first argument is how it responds: structured, json (as text), prose, or quiet (a create gives no id).
import { randomUUID } from 'node:crypto';
import { serveLines, textResult } from './line-server.js';

const [style = 'structured', idKind = 'uuid'] = process.argv.slice(2);
let count = 0;
const noteOf = (text) => ({
  id: idKind === 'uuid' ? randomUUID() : ++count,
  text,
  createdAt: new Date().toISOString(),
});
const notes = process.env.SEED ? [noteOf(process.env.SEED), noteOf('not yours either')] : [];

function result(value, prose) {
  if (style === 'prose') return textResult(prose);
  return style === 'json' ? textResult(JSON.stringify(value)) : { content: [], structuredContent: value };
}

const tools = {
  create_note({ text }) {
    const note = noteOf(text);
    notes.push(note);
    return result(
      style === 'quiet' ? { created: true } : note,
      `Created note ${note.id} at ${note.createdAt}`,
    );
  },
  list_notes: () =>
    result(
      { count: notes.length, notes },
      notes.map(({ id, text }) => `note ${id}: ${text}`).join('\n') || 'No notes.',
    ),
  delete_note({ id }) {
    const position = notes.findIndex((note) => note.id === id);
    if (position === -1) return { ...textResult(`There is no note ${id}.`), isError: true };
    console.error(`deleted: ${notes.splice(position, 1)[0].text}`);
    return result({ deleted: id }, `Deleted note ${id}. ${notes.length} notes are left.`);
  },
  echo: (args) => ({ content: [], structuredContent: args }),
};

const ARGUMENTS = {
  create_note: { text: { type: 'string' } },
  delete_note: { id: { type: idKind === 'uuid' ? 'string' : 'integer' } },
};

serveLines({
  'tools/list': () => ({
    tools: Object.keys(tools).map((name) => ({
      name,
      description: name,
      inputSchema: { type: 'object', properties: ARGUMENTS[name] },
      annotations: { readOnlyHint: name === 'list_notes' },
    })),
  }),
  'tools/call': ({ name, arguments: args }) => tools[name](args),
});
