import type { Profile } from './profile';

/** In the order of the report: hosts, model APIs, clients. */
export const PROFILES: Profile[] = [];
