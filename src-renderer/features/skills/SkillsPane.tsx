import type { SkillFileView } from '@shared/api/skills';
import { formatBytes } from '@shared/format';
import { ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { engine } from '../../core/engine';
import { goTo, usePlace } from '../../core/navigation';
import { attempt } from '../../core/problems';
import { canSend, useSession } from '../../core/session-context';
import { useEngine } from '../../core/use-engine';
import { Button } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { singlePress } from '../../ui/single-press';
import { CatalogLayout } from '../../widgets/catalog/CatalogLayout';
import { CatalogList } from '../../widgets/catalog/CatalogList';
import type { Entry, Mark, Row } from '../../widgets/catalog/entries';
import { EntryViews } from '../../widgets/catalog/EntryViews';
import { RowList } from '../../widgets/catalog/RowList';
import { SendBar } from '../../widgets/catalog/SendBar';
import { type Calls, useCalls } from '../../widgets/catalog/use-calls';
import { useCatalog, useDefinition } from '../../widgets/catalog/use-catalog';
import { ResultPane } from '../../widgets/result/ResultPane';
import './skills.css';

const TONES: Record<SkillFileView['state'], Mark['tone']> = {
  'not read': undefined,
  verified: 'ok',
  'no digest': 'warning',
  failed: 'error',
};

function rowOf({ uri, path, size, state }: SkillFileView): Row {
  const detail = size === undefined ? undefined : formatBytes(size);
  return { id: uri, name: path, detail, marks: [{ text: state, tone: TONES[state] }] };
}

interface SkillProps {
  entry: Entry;
  files: SkillFileView[];
  file?: SkillFileView;
  calls: Calls;
}

function Skill({ entry, files, file, calls }: SkillProps): ReactNode {
  const session = useSession();
  const { text: definition } = useDefinition(entry);
  const { position } = entry;
  const verify =
    position !== undefined && canSend(session)
      ? (): void => attempt(engine.readSkill({ session: session.id, position }))
      : undefined;
  return (
    <div className="pane">
      <EntryViews entry={entry} definition={definition} formLabel="Files">
        {files[0] && files[0].digest === undefined && (
          <Notice tone="info">The entry has no digests, so only the front matter can be verified.</Notice>
        )}
        <div className="skill-files">
          <RowList
            label="Files"
            rows={files.map(rowOf)}
            selected={file?.uri}
            onSelect={(skillFile) => goTo(session.id, { skillFile })}
          />
        </div>
        {file?.problem && (
          <Notice tone="error" title="A host must not use this file">
            {file.problem}
          </Notice>
        )}
      </EntryViews>
      <SendBar label="Read" onSend={file && (() => calls.send({ name: file.uri }))} calls={calls}>
        <Button icon={ShieldCheck} aria-disabled={!verify} {...singlePress(verify)}>
          Verify all
        </Button>
      </SendBar>
    </div>
  );
}

/** No file is read until the user asks, as the extension demands of a host. */
export function SkillsPane(): ReactNode {
  const { id: session } = useSession();
  const catalog = useCatalog('skills');
  const entry = catalog.selected;
  const position = entry?.position;
  const { data: files = [] } = useEngine(
    'skillFiles',
    position === undefined ? undefined : { session, position, seq: catalog.lists[0]?.view?.seq },
    { topic: `calls:${session}` },
  );
  const wanted = usePlace(session, 'skillFile');
  const file = files.find(({ uri }) => uri === wanted) ?? files[0];
  const calls = useCalls('resources/read', file?.uri);
  return (
    <CatalogLayout
      list={<CatalogList catalog={catalog} />}
      form={entry && <Skill key={entry.id} entry={entry} files={files} file={file} calls={calls} />}
      result={entry && <ResultPane call={calls.shown} hint="Read the file to see what it holds." />}
    />
  );
}
