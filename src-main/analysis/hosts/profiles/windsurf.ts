import type { Profile } from '../profile';
import { limitsToolCount } from '../steps/list';
import { retold } from './evidence';

// The limit is for all servers together. One that would pass it is not added: Zhwt/go-mcp-mysql#3.
const MANUAL = retold('https://docs.windsurf.com/pt-BR/windsurf/cascade/mcp');

export const windsurf: Profile = {
  id: 'windsurf',
  label: 'Windsurf',
  kind: 'host',
  version: null,
  basis: 'reported',
  steps: [limitsToolCount(MANUAL, 100, 'all')],
};
