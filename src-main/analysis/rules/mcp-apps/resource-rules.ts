// Rules on the resource that holds a view.
import { asObject, asString, dig, isObject } from '@shared/json/values';
import { allows, CSP_LISTS, isSource, readCsp, sourceFor } from '@shared/mcp-apps/csp';
import { VIEW_MIME_TYPE } from '@shared/mcp-apps/definitions';
import { describeError, errorOf } from '@shared/messages';
import { quote, type Rule } from '../rule';
import { appsPage, eachViewRead } from './watching';

function cspProblems(csp: unknown): string[] {
  if (csp !== undefined && !isObject(csp)) return ['csp has to be an object'];
  return Object.entries(asObject(csp)).flatMap(([key, entries]) => {
    if (!CSP_LISTS.some((list) => list === key))
      return `csp has ${quote(key)}, which is none of ${CSP_LISTS.join(', ')}`;
    if (!Array.isArray(entries)) return `csp.${key} has to be an array`;
    return entries
      .filter((entry) => !isSource(asString(entry) ?? ''))
      .map((entry) => `csp.${key} has ${quote(entry)}, which is no origin`);
  });
}

export const appResourceRules: Rule[] = [
  {
    id: 'app-view-unreadable',
    severity: 'error',
    title: 'A tool’s view cannot be read',
    why: 'Hosts fetch the view with resources/read. They show an error or an empty frame in its place.',
    fix: 'Register a resource under exactly the tool’s resourceUri, with the HTML in text or blob.',
    spec: appsPage('behavior'),
    watch: (report, tracker) =>
      eachViewRead(tracker, ({ seen, uri, tool, resource }) => {
        if (resource) return;
        const error = errorOf(seen.message);
        const cause =
          error === undefined ? 'has no text and no blob' : `cannot be read: ${describeError(error)}`;
        report(seen, `${quote(uri)}, the view of ${quote(tool)}, ${cause}.`, { tool, key: uri });
      }),
  },
  {
    id: 'app-mime-type',
    severity: 'error',
    title: 'A view with the wrong MIME type',
    why: 'Hosts compare it letter by letter, and show no view for another.',
    fix: `Set mimeType to "${VIEW_MIME_TYPE}" in the contents that resources/read returns.`,
    spec: appsPage('content-requirements'),
    watch: (report, tracker) =>
      eachViewRead(tracker, ({ seen, uri, tool, resource }) => {
        if (!resource || resource.mimeType === VIEW_MIME_TYPE) return;
        const has =
          resource.mimeType === undefined ? 'no mimeType' : `the mimeType ${quote(resource.mimeType)}`;
        report(seen, `The view ${quote(uri)} has ${has}.`, {
          path: ['result', 'contents', resource.position, 'mimeType'],
          tool,
        });
      }),
  },
  {
    id: 'app-invalid-csp',
    severity: 'warning',
    title: 'A csp entry that hosts cannot use',
    why: 'A host leaves it out of the policy, and what it was meant to allow is blocked.',
    fix: 'List origins such as https://api.example.com or https://*.example.com, one in each entry.',
    spec: appsPage('ui-resource-format'),
    watch: (report, tracker) =>
      eachViewRead(tracker, ({ seen, uri, tool, resource }) => {
        for (const problem of cspProblems(dig(resource?.ui, 'csp')))
          report(seen, `In the view ${quote(uri)}, ${problem}.`, { tool });
      }),
  },
  {
    id: 'app-undeclared-origin',
    severity: 'warning',
    title: 'A view’s HTML loads from an origin that it does not declare',
    why: 'Hosts block it, so the view lacks a script, a style, an image or its data.',
    fix: 'Add the origin to _meta.ui.csp of the resource, or put the file into the HTML.',
    spec: appsPage('host-behavior'),
    watch(report, tracker) {
      let scans: Promise<void> = Promise.resolve();
      const reads = eachViewRead(tracker, ({ seen, uri, tool, resource }) => {
        if (!resource) return;
        const csp = readCsp(dig(resource.ui, 'csp'));
        scans = scans.then(async () => {
          const { outsideUrls } = await import('./outside-urls');
          if (tracker.stopped) return;
          for (const { url, list } of outsideUrls(resource.html)) {
            if (allows(csp[list], url)) continue;
            const source = sourceFor(url) ?? url;
            report(seen, `The view ${quote(uri)} loads ${quote(url)}, which csp.${list} does not allow.`, {
              tool,
              key: `${list} ${source} ${uri}`,
              fix: `Add "${source}" to _meta.ui.csp.${list} of the resource.`,
            });
          }
        });
      });
      return { ...reads, settled: () => scans };
    },
  },
];
