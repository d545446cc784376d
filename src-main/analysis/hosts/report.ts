import {
  ASPECTS,
  type HostReport,
  type HostsReport,
  type ResultReport,
  type SeenTool,
  type ToolReport,
  worstStatus,
} from '@shared/host-report';
import { stringifyExact } from '@shared/json/exact';
import { asString } from '@shared/json/values';
import type { HostInput } from './input';
import { type Draft, lossesWith, type Profile, type ResultDraft, type ToolDraft } from './profile';
import { textBlocks } from './steps/results';

export type CountTokens = (text: string) => number;

export function hostsReport(input: HostInput, profiles: Profile[], countTokens?: CountTokens): HostsReport {
  return { hosts: profiles.map((profile) => hostReport(input, profile, countTokens)) };
}

/** A pure function of the input. Without `countTokens`, each `tokens` is null. */
export function hostReport(input: HostInput, profile: Profile, countTokens?: CountTokens): HostReport {
  const { id, label, kind, version, basis, steps } = profile;
  const unknown = ASPECTS.filter((aspect) => !steps.some(({ aspects }) => aspects.includes(aspect)));
  const draft = draftOf(unknown.includes('results') ? { ...input, results: [] } : input);
  for (const step of steps) step.apply(draft, lossesWith(step.evidence));

  const listLost = worstStatus(draft.issues) === 'rejected';
  const tools = draft.tools.map((tool) => toolReport(tool, listLost, countTokens));
  const results = draft.results.map((result) => resultReport(result, countTokens));
  const { instructions, issues } = draft;
  const tokens = countTokens
    ? tools.reduce((sum, tool) => sum + (tool.tokens ?? 0), countTokens(instructions ?? ''))
    : null;
  const status = worstStatus([...issues, ...tools, ...results]);
  return { id, label, kind, version, basis, status, tokens, unknown, instructions, issues, tools, results };
}

/** A tool as one line of JSON, which is what its tokens are counted on. */
export const seenText = ({ name, description, inputSchema }: SeenTool): string =>
  `{"name":${JSON.stringify(name)},"description":${JSON.stringify(description)},"inputSchema":${inputSchema}}`;

function draftOf({ serverName, instructions, tools, results }: HostInput): Draft {
  return {
    serverName,
    instructions: instructions ?? null,
    tools: tools.map((listed) => ({
      listed,
      name: listed.name,
      description: asString(listed.value.description) ?? '',
      inputSchema: listed.value.inputSchema,
      sent: true,
      issues: [],
    })),
    results: results.map((recorded) => ({
      recorded,
      seen: textBlocks(recorded.value).join('\n'),
      issues: [],
    })),
    issues: [],
  };
}

function toolReport(tool: ToolDraft, listLost: boolean, countTokens?: CountTokens): ToolReport {
  const { listed, name, description, inputSchema, sent, issues } = tool;
  const seen = sent ? { name, description, inputSchema: stringifyExact(inputSchema) } : null;
  return {
    name: listed.name,
    status: listLost ? 'rejected' : worstStatus(issues),
    seen,
    tokens: countTokens ? (seen ? countTokens(seenText(seen)) : 0) : null,
    issues,
  };
}

function resultReport({ recorded, seen, issues }: ResultDraft, countTokens?: CountTokens): ResultReport {
  const { seq, tool } = recorded;
  return { seq, tool, status: worstStatus(issues), seen, tokens: countTokens?.(seen ?? '') ?? null, issues };
}
