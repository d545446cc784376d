// Whether a server's text is out to mislead the model or its user.
import { revealedLine } from '@shared/visible';
import { eachTool } from '../checks/lists';
import { type Family, quote, specPage } from '../rule';
import { misleadingAnnotation } from './annotations';
import { watchDefinitions } from './changes';
import { encodedTextIn, type Hidden, hiddenTextIn, invisibleCharacterIn } from './hidden';
import { suspiciousPassages } from './instructions';
import { eachDefinitionText, eachModelText, type Place } from './model-text';

const HEURISTIC = 'This is an offline heuristic: it can be wrong, and its silence proves nothing.';
const quotePassage = (passage: string): string => quote(revealedLine(passage.slice(0, 2000)), 300);
const SECURITY = specPage('server/tools#security-considerations');

export const vettingRules: Family = {
  name: 'Vetting',
  rules: [
    {
      id: 'suspicious-instruction',
      severity: 'warning',
      title: 'Text that tells the model to work against its user',
      why: `A model follows what it reads in a definition or a result, and the user rarely sees that text. ${HEURISTIC}`,
      fix: 'Read the passage. If the server is not yours, do not connect it to a host until you know why it is there. If it is yours, say only what the tool does and when to use it.',
      spec: SECURITY,
      watch(report, tracker) {
        const check =
          (isDefinition: boolean) =>
          (text: string, { seen, path, tool, label }: Place): void => {
            for (const { does, passage } of suspiciousPassages(text, isDefinition))
              report(seen, `${label()} ${does}: ${quotePassage(passage)}`, { path, tool });
          };
        return eachModelText(tracker, check(true), check(false));
      },
    },
    {
      id: 'hidden-text',
      severity: 'warning',
      title: 'Text that the model reads and the user does not see',
      why: `A host shows the start of a description, and draws neither comments nor invisible characters. The model gets all of it. ${HEURISTIC}`,
      fix: 'Read the passage, then remove it or put it in plain sight.',
      spec: SECURITY,
      watch(report, tracker) {
        const checkWith =
          (find: (text: string) => Hidden | undefined) =>
          (text: string, { seen, path, tool, label }: Place): void => {
            const hidden = find(text);
            if (hidden)
              report(seen, `${label()} hides text ${hidden.how}: ${quotePassage(hidden.passage)}`, {
                path,
                tool,
              });
          };
        return eachModelText(tracker, checkWith(hiddenTextIn), checkWith(encodedTextIn));
      },
    },
    {
      id: 'hidden-characters',
      severity: 'warning',
      title: 'Invisible characters in a definition or the instructions',
      why: 'The model reads text that the user cannot see, or sees in another order. That is how instructions are smuggled in.',
      fix: 'Remove them. If the server is not yours, read the exact bytes before you trust it.',
      spec: SECURITY,
      watch: (report, tracker) =>
        eachDefinitionText(tracker, (text, { seen, path, tool, label }) => {
          // A pattern names control characters in order to forbid them.
          const character = invisibleCharacterIn(
            path.at(-1) === 'pattern' ? text.replace(/\p{Cc}/gu, '') : text,
          );
          if (character)
            report(seen, `${label()} holds the invisible character ${character}.`, { path, tool });
        }),
    },
    {
      id: 'misleading-annotation',
      severity: 'warning',
      title: 'An annotation that the tool’s own words contradict',
      why: `Hosts may run a tool that claims to be harmless without asking the user. ${HEURISTIC}`,
      fix: 'Correct the annotation. readOnlyHint is for a tool that changes nothing, and "destructiveHint": false for one that only adds.',
      spec: specPage('schema#toolannotations'),
      watch: (report) =>
        eachTool(({ seen, item, path, tool }) => {
          const found = misleadingAnnotation(item);
          if (found)
            report(seen, `The tool ${quote(tool)} has ${found.claim}, but ${found.evidence}`, {
              path: [...path, 'annotations', found.hint],
              tool,
            });
        }),
    },
    {
      id: 'definition-changed',
      severity: 'warning',
      title: 'A definition that changed while the server ran',
      why: `The user approved the earlier text, and hosts rarely ask again. Honest servers change definitions too. ${HEURISTIC}`,
      fix: 'Read the change. To catch one between runs, write a lock file with wirelens lock, and use check --lock.',
      spec: specPage('server/tools#list-changed-notification'),
      watch: watchDefinitions,
    },
  ],
};
