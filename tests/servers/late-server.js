// Calls whose first response is not their outcome: one that comes too late, and one that starts a task that fails.
import { setTimeout as sleep } from 'node:timers/promises';
import { initializeAs, NO_RESPONSE, send, serveLines, textResult, toolHandlers } from './line-server.js';

const now = new Date().toISOString();
const task = (status) => ({
  taskId: 'job-1',
  status,
  createdAt: now,
  lastUpdatedAt: now,
  ttl: null,
  pollInterval: 50,
});

serveLines({
  initialize: initializeAs('late-server', { tools: {}, tasks: { requests: { tools: { call: {} } } } }),
  ...toolHandlers({
    slow: { description: 'Responds only once it has been cancelled.', run: () => NO_RESPONSE },
    job: {
      description: 'Starts a task that fails.',
      execution: { taskSupport: 'required' },
      run: () => ({ task: task('working') }),
    },
  }),
  'notifications/cancelled': ({ requestId }) => send({ id: requestId, result: textResult('too late') }),
  'tasks/get': () => task('failed'),
  'tasks/result': () => sleep(100, { ...textResult('The job broke.'), isError: true }),
});
