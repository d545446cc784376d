// undici's index also loads fetch, caches and mocks, which would slow the start of every HTTP command.
declare module 'undici/lib/dispatcher/agent.js' {
  export { Agent as default } from 'undici';
}
