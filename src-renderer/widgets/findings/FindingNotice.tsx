import './finding-notice.css';
import type { ExplainedFinding } from '@shared/api/findings';
import type { RuleInfo } from '@shared/findings';
import type { ReactNode } from 'react';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { Notice } from '../../ui/Notice';

export function SpecLink({ rule }: { rule: RuleInfo }): ReactNode {
  return (
    <button
      type="button"
      className="link"
      title={rule.spec}
      onClick={() => attempt(engine.openLink({ url: rule.spec }))}
    >
      Specification
    </button>
  );
}

/** One finding beside the frame or tool that it is about. The rest is folded away, since room is short there. */
export function FindingNotice({
  finding: { severity, message, fix, info },
  onShow,
}: {
  finding: ExplainedFinding;
  onShow?: () => void;
}): ReactNode {
  return (
    <Notice tone={severity}>
      <p>
        {message}{' '}
        {onShow && (
          <button type="button" className="link" onClick={onShow}>
            Show where
          </button>
        )}
      </p>
      <details className="finding-why">
        <summary className="muted">
          How to fix <code>{info.id}</code>
        </summary>
        <p>{fix}</p>
        <p className="muted">
          {info.why} <SpecLink rule={info} />
        </p>
      </details>
    </Notice>
  );
}
