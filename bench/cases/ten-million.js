import { floodInWindow, MILLION } from '../support/flood.js';

export const title = '10,000,000 notifications with the log open, which takes 3 GB of disk';
export const giveUpMs = 240_000;

export const trials = { window: ({ folder }) => floodInWindow(folder, 10 * MILLION) };

export const rows = ({ window }) => [
  { label: 'Until all are in the log', value: window.ms },
  { label: 'Longest renderer task', value: window.rendererTaskMs, atMost: 100 },
  { label: 'Longest main task', value: window.mainTaskMs, atMost: 100 },
  { label: 'Memory above an empty session', value: window.megabytes, unit: 'MB', atMost: 1000 },
  { label: 'Memory of all processes', value: window.totalMegabytes, unit: 'MB' },
];
