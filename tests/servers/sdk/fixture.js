import { McpServer } from '@modelcontextprotocol/server';
import { addInputRequestTools } from './input-requests.js';
import { addChanges } from './changes.js';
import { addPrompts, addResources } from './resources.js';
import { addTaskTools, tasksExtension } from './tasks.js';
import { addTools } from './tools.js';

/** `notifier` reaches subscribers where an instance serves one request only: modern HTTP. */
export function createFixture({ era, notifier }) {
  const tasks = era === 'modern' ? tasksExtension() : undefined;
  const server = new McpServer(
    { name: 'sdk-fixture', version: '1.0.0' },
    {
      instructions: 'A fixture that uses every part of the protocol.',
      capabilities: { logging: {}, resources: { subscribe: true, listChanged: true } },
      cacheHints: { 'tools/list': { ttlMs: 60_000, cacheScope: 'public' } },
      inputRequired: { maxRounds: 100 },
      extensions: tasks ? [tasks] : [],
    },
  );
  addTools(server);
  addInputRequestTools(server);
  addResources(server);
  addPrompts(server);
  addChanges(server, era, notifier);
  if (tasks) addTaskTools(server, tasks);
  return server;
}
