import { type HostInput, listedTool } from '../../src-main/analysis/hosts/input';
import type { Case } from '../hosts/cases';

const textOf = (value: object | string): string =>
  typeof value === 'string' ? value : JSON.stringify(value);

export function inputOf({ serverName = 'srv', instructions, pages, results = {} }: Case): HostInput {
  return {
    serverName,
    instructions,
    tools: pages.flatMap((tools, page) => tools.map((each) => listedTool(textOf(each), page))),
    results: Object.values(results).map((result, position) => {
      const { tool = 'echo', ...fields } = JSON.parse(textOf(result));
      const text = typeof result === 'string' ? result : JSON.stringify(fields);
      return { seq: position + 1, tool, text, value: JSON.parse(text) };
    }),
  };
}
