import type { Family, Rule } from './rule';
import { contentRules } from './checks/content';
import { schemaRules } from './checks/schemas';
import { appRules } from './mcp-apps/app-rules';
import { vettingRules } from './vetting/vetting';
import { gatewayRules } from './checks/gateways';
import { httpRules } from './checks/http';
import { jsonRpcRules } from './checks/json-rpc';
import { lifecycleRules } from './checks/lifecycle';
import { messageRules } from './checks/messages';
import { modernRules } from './checks/modern';
import { probeRules } from './checks/probes';
import { skillRules } from './checks/skills';
import { streamRules } from './checks/stream';

export const FAMILIES: Family[] = [
  streamRules,
  jsonRpcRules,
  lifecycleRules,
  modernRules,
  messageRules,
  schemaRules,
  contentRules,
  vettingRules,
  appRules,
  skillRules,
  httpRules,
  gatewayRules,
  probeRules,
];

export const RULES: Rule[] = FAMILIES.flatMap(({ rules }) => rules);
