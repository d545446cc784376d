import type { HostIssue } from '@shared/host-report';
import { evidenceText } from '@shared/host-summary';
import { visible } from '@shared/visible';
import type { ReactNode } from 'react';

export function Issues({ host, issues }: { host: string; issues: HostIssue[] }): ReactNode {
  return issues.map((issue, position) => (
    <div key={position} className="host-issue">
      <p>
        <strong>
          {host}: {visible(issue.message)}
        </strong>{' '}
        {issue.path !== '$' && <code className="muted">{visible(issue.path)}</code>}
      </p>
      <p>
        <span className="muted">Fix</span> {issue.fix} <small className="muted">{evidenceText(issue)}</small>
      </p>
    </div>
  ));
}
