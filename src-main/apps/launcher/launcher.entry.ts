// What scripts/ needs, in a form that plain Node can import.
export { exitCodeOf, explainingSetup, launchWindow, prepareElectron, spawnWindow } from './launch-window';
