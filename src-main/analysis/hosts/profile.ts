// A profile is a list of steps. Each changes a draft of what the model gets, and says how that is known.
import type { Aspect, Basis, Evidence, HostIssue, HostReport } from '@shared/host-report';
import { formatPath, type JsonPath } from '@shared/json/text';
import type { ListedTool, RecordedResult } from './input';

export interface ToolDraft {
  readonly listed: ListedTool;
  name: string;
  description: string;
  /** Shared with other profiles, so replace it and never change it. It may hold `RawJson` and `Map`. */
  inputSchema: unknown;
  /** False once it is rejected, or hidden as the server asked. */
  sent: boolean;
  issues: HostIssue[];
}

export interface ResultDraft {
  readonly recorded: RecordedResult;
  /** It starts as the text blocks, one to a line. */
  seen: string | null;
  issues: HostIssue[];
}

export interface Draft {
  readonly serverName: string;
  readonly protocolVersion?: string;
  instructions: string | null;
  tools: ToolDraft[];
  results: ResultDraft[];
  issues: HostIssue[];
}

export interface Problem {
  rule: string;
  path?: JsonPath;
  message: string;
  /** Something that the server's author can do. */
  fix: string;
}

/** Records a loss with the step's evidence, if there is a problem. A harmless change is none. */
export interface Losses {
  alter(part: Draft | ToolDraft | ResultDraft, problem: Problem | undefined): void;
  /** A tool is no longer sent. For the draft itself, no tool is. A result keeps the `seen` that the step gives it. */
  reject(part: Draft | ToolDraft | ResultDraft, problem: Problem): void;
}

export interface Step {
  /** What it makes known. An aspect that no step has is reported as unknown. */
  aspects: Aspect[];
  evidence: Evidence;
  apply(draft: Draft, losses: Losses): void;
}

export interface Profile extends Pick<HostReport, 'id' | 'label' | 'kind' | 'version' | 'model'> {
  /** Of most of its steps. */
  basis: Basis;
  steps: Step[];
}

export const sentTools = (draft: Draft): ToolDraft[] => draft.tools.filter(({ sent }) => sent);

export function lossesWith(evidence: Evidence): Losses {
  const issue = (status: HostIssue['status'], { rule, path = [], message, fix }: Problem): HostIssue => ({
    rule,
    status,
    path: formatPath(path),
    message,
    fix,
    ...evidence,
  });
  return {
    alter: (part, problem) => void (problem && part.issues.push(issue('altered', problem))),
    reject(part, problem) {
      part.issues.push(issue('rejected', problem));
      if ('listed' in part) part.sent = false;
      if ('tools' in part) for (const tool of part.tools) tool.sent = false;
    },
  };
}
