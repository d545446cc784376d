import type { RuleInfo } from '@shared/findings';
import { formatPath } from '@shared/json/text';
import { inspect, toolAt } from '../inspect-message';
import { everyMessage, type Family, type Rule, specPage } from '../rule';
import type { ObservedMessage } from '../observed';
import { inputRequestRules } from './input-requests';
import { listRules } from './lists';
import { outputSchemaRule } from './output-schema';
import { progressRules } from './progress';
import { taskRules } from './tasks';

/** A rule that reports the faults which the shapes put under its id. */
const shapeRule = (info: RuleInfo, mildFix?: (seen: ObservedMessage) => string): Rule => ({
  ...info,
  watch: (report, tracker) =>
    everyMessage((seen) => {
      for (const { rule, path, problem, mild } of inspect(seen, tracker).faults) {
        if (rule !== info.id) continue;
        const tool = toolAt(seen, tracker, path);
        report(seen, `In ${seen.method}, ${formatPath(path)} ${problem}.`, {
          path,
          tool,
          key: `${seen.method} ${tool} ${path.filter((step) => typeof step === 'string').join('.')}`,
          severity: mild ? 'warning' : undefined,
          fix: mild ? mildFix?.(seen) : undefined,
        });
      }
    }),
});

export const messageRules: Family = {
  name: 'Messages',
  rules: [
    shapeRule(
      {
        id: 'invalid-message',
        severity: 'error',
        title: 'Params or a result of the wrong shape',
        why: 'Hosts check each message against its method’s schema, and reject all of it for one wrong field. One bad item loses the whole list.',
        fix: 'Give the field the type that it has to have. Leave an optional field out, and do not send null for it.',
        spec: specPage('schema'),
      },
      ({ protocolVersion }) => `Under ${protocolVersion}, send only what that protocol version has.`,
    ),
    shapeRule({
      id: 'invalid-uri',
      severity: 'error',
      title: 'A URI that is malformed, or has the wrong scheme',
      why: 'Hosts that parse it reject the whole message. They must also refuse an icon with an unsafe scheme, and a root has to be a file:// URI.',
      fix: 'Write a scheme, a colon and the rest, with spaces and other such characters percent-encoded.',
      spec: specPage('server/resources#common-uri-schemes'),
    }),
    shapeRule({
      id: 'invalid-mime-type',
      severity: 'error',
      title: 'A mimeType that is no MIME type',
      why: 'Hosts choose how to show the data by it, and model APIs refuse an image or audio without a valid one.',
      fix: 'Write a type and a subtype, such as image/png.',
      spec: specPage('server/prompts#image-content'),
    }),
    shapeRule({
      id: 'invalid-meta',
      severity: 'error',
      title: 'A malformed _meta key, trace context or extension id',
      why: 'The prefix is what keeps one vendor’s keys from another’s, and tracers drop a context that they cannot parse.',
      fix: 'Name keys and extensions as "com.example/name", beginning and ending with a letter or digit. Write trace context as the W3C specifies.',
      spec: specPage('basic#_meta'),
    }),
    ...listRules,
    outputSchemaRule,
    ...progressRules,
    ...inputRequestRules,
    ...taskRules,
  ],
};
