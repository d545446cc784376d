// A stdio server whose one tool returns its arguments at once.
import { serveLines, toolHandlers } from '../../tests/servers/line-server.js';

serveLines(toolHandlers({ echo: { run: (args) => ({ content: [], structuredContent: args }) } }));
