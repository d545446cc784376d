import {
  ASPECTS,
  type HostReport,
  type ResultReport,
  type ToolReport,
  worstStatus,
} from '@shared/host-report';
import { stringifyExact } from '@shared/json/exact';
import { asString } from '@shared/json/values';
import type { HostInput } from './input';
import { type Draft, lossesWith, type Profile, type ResultDraft, type ToolDraft } from './profile';
import { textBlocks } from './steps/results';

/** A pure function of the input. Each `tokens` is null until `withTokens`. */
export function hostReport(input: HostInput, profile: Profile): HostReport {
  const { id, label, kind, version, model, basis, steps } = profile;
  const unknown = ASPECTS.filter((aspect) => !steps.some(({ aspects }) => aspects.includes(aspect)));
  const draft = draftOf(unknown.includes('results') ? { ...input, results: [] } : input);
  for (const step of steps) step.apply(draft, lossesWith(step.evidence));

  const listLost = worstStatus(draft.issues) === 'rejected';
  const tools = draft.tools.map((tool) => toolReport(tool, listLost));
  const results = draft.results.map(resultReport);
  const { instructions, issues } = draft;
  const status = worstStatus([...issues, ...tools, ...results]);
  return {
    id,
    label,
    kind,
    version,
    model,
    basis,
    status,
    tokens: null,
    unknown,
    instructions,
    issues,
    tools,
    results,
  };
}

function draftOf({ serverName, protocolVersion, instructions, tools, results }: HostInput): Draft {
  return {
    serverName,
    protocolVersion,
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

function toolReport(tool: ToolDraft, listLost: boolean): ToolReport {
  const { listed, name, description, inputSchema, sent, issues } = tool;
  const seen = sent ? { name, description, inputSchema: stringifyExact(inputSchema) } : null;
  return {
    name: listed.name,
    status: listLost ? 'rejected' : worstStatus(issues),
    seen,
    tokens: null,
    issues,
  };
}

function resultReport({ recorded, seen, issues }: ResultDraft): ResultReport {
  const { seq, tool } = recorded;
  return { seq, tool, status: worstStatus(issues), seen, tokens: null, issues };
}
