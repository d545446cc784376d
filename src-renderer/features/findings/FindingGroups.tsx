import type { FindingGroup } from '@shared/api/findings';
import { formatCount } from '@shared/format';
import { Bell, BellOff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { useSession } from '../../core/session-context';
import { Badge } from '../../ui/Badge';
import { Button } from '../../ui/Button';
import { useOneTabStop } from '../../ui/use-one-tab-stop';
import { SpecLink } from '../../widgets/findings/FindingNotice';
import { SeverityIcon } from '../../widgets/findings/severity';

const FOLDED = 3;

interface GroupsProps {
  groups: FindingGroup[];
  /** Selects a record in the log that the findings are from. */
  onShow: (seq: number) => void;
}

export function FindingGroups({ groups, onShow }: GroupsProps): ReactNode {
  return groups.map((group) => <Group key={group.rule.id} group={group} onShow={onShow} />);
}

function Group({ group, onShow }: { group: FindingGroup } & Pick<GroupsProps, 'onShow'>): ReactNode {
  const { id: session, name } = useSession();
  const { rule, severity, findings, more, earlier, muted } = group;
  const [unfolded, setUnfolded] = useState(false);
  const oneTabStop = useOneTabStop();
  const shown = unfolded ? findings : findings.slice(0, FOLDED);
  return (
    <section className={`finding-group ${muted || earlier ? 'past' : ''}`} aria-label={rule.id}>
      <div className="row">
        <SeverityIcon severity={severity} />
        <h2 className="truncate">{rule.title}</h2>
        <code className="muted truncate">{rule.id}</code>
        {muted ? <Badge>muted</Badge> : earlier && <Badge>before the last restart</Badge>}
        <span className="grow" />
        <Button
          variant="quiet"
          icon={muted ? Bell : BellOff}
          title={`${muted ? 'Unmute' : 'Mute'} this rule for ${name}`}
          onClick={() => attempt(engine.muteRule({ session, rule: rule.id, muted: !muted }))}
        >
          {muted ? 'Unmute' : 'Mute'}
        </Button>
      </div>
      {!muted && (
        <div className="finding-body">
          <ul {...oneTabStop}>
            {shown.map(({ seq, message, count }, position) => (
              <li key={position}>
                <button type="button" title="Show it in the log" onClick={() => onShow(seq)}>
                  <span className="mono tone-accent">#{seq}</span>
                  <span className="grow">{message}</span>
                  {count > 1 && <Badge>{formatCount(count)} times</Badge>}
                </button>
              </li>
            ))}
          </ul>
          {findings.length > FOLDED && (
            <p className="muted">
              <button type="button" className="link" onClick={() => setUnfolded(!unfolded)}>
                {unfolded ? 'Show fewer' : `Show ${formatCount(findings.length - FOLDED)} more`}
              </button>
              {more > 0 && ` · ${formatCount(more)} further ones are marked in the log`}
            </p>
          )}
          <p className="muted">
            {rule.why} <SpecLink rule={rule} />
          </p>
          {[...new Set(shown.map(({ fix }) => fix))].map((fix) => (
            <p key={fix}>
              <strong>Fix:</strong> {fix}
            </p>
          ))}
        </div>
      )}
    </section>
  );
}
