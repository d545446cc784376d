// The makers that other steps are built from.
import type { Aspect, Evidence } from '@shared/host-report';
import {
  type Draft,
  type Losses,
  type Problem,
  type ResultDraft,
  sentTools,
  type Step,
  type ToolDraft,
} from '../profile';

/** These are known to reach the model as they are. */
export const keeps = (evidence: Evidence, ...aspects: Aspect[]): Step => ({
  aspects,
  evidence,
  apply() {},
});

/** Runs on each tool that is still sent. */
export function eachTool(
  evidence: Evidence,
  aspect: Aspect,
  apply: (tool: ToolDraft, losses: Losses, draft: Draft) => void,
): Step {
  return {
    aspects: [aspect],
    evidence,
    apply: (draft, losses) => sentTools(draft).forEach((tool) => apply(tool, losses, draft)),
  };
}

export function eachResult(
  evidence: Evidence,
  apply: (result: ResultDraft, losses: Losses, draft: Draft) => void,
): Step {
  return {
    aspects: ['results'],
    evidence,
    apply: (draft, losses) => draft.results.forEach((result) => apply(result, losses, draft)),
  };
}

/** Finds what a host cannot take in a tool. */
export type ToolCheck = (tool: ToolDraft) => Problem | undefined;

export const dropsTool = (evidence: Evidence, aspect: Aspect, check: ToolCheck): Step =>
  eachTool(evidence, aspect, (tool, losses) => {
    const problem = check(tool);
    if (problem) losses.reject(tool, problem);
  });

/** One such tool loses them all. Each that is at fault gets the issue, and the host gets one for the first. */
export function dropsAllTools(evidence: Evidence, aspect: Aspect, check: ToolCheck): Step {
  return {
    aspects: [aspect],
    evidence,
    apply(draft, losses) {
      let first: Problem | undefined;
      // Tools that went down with another are checked too, so that one run names every cause.
      for (const tool of draft.tools.filter(
        ({ sent, issues }) => sent || (isListLost(draft) && !isRejected(issues)),
      )) {
        const problem = check(tool);
        if (!problem) continue;
        losses.reject(tool, problem);
        const message = `Every tool is lost because of ${JSON.stringify(tool.listed.name)}. ${problem.message}`;
        first ??= { ...problem, message };
      }
      if (first) losses.reject(draft, first);
    },
  };
}

const isRejected = (issues: Draft['issues']): boolean => issues.some(({ status }) => status === 'rejected');
const isListLost = (draft: Draft): boolean => isRejected(draft.issues);
