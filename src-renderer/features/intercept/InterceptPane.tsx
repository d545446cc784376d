import type { ReactNode } from 'react';
import { Badge } from '../../ui/Badge';
import { Empty } from '../../ui/Empty';
import { Split } from '../../ui/Split';
import { HeldFrames } from './HeldFrames';
import { RuleList } from './RuleList';
import { useInterception } from './use-interception';
import './intercept.css';

export function InterceptMark(): ReactNode {
  const { held = [], rules = [] } = useInterception().data ?? {};
  if (held.length > 0) return <Badge tone="warning">{held.length} held</Badge>;
  return rules.length > 0 && <Badge title="Rules in force">{rules.length}</Badge>;
}

export function InterceptPane(): ReactNode {
  const { data, error, isRunning } = useInterception();
  if (error) return <Empty title="The tap or mock cannot be reached">{error}</Empty>;
  if (isRunning === false)
    return <Empty title="The tap or mock is not running">Only live traffic can be intercepted.</Empty>;
  if (!data) return null;
  return (
    <Split
      id="intercept"
      panes={[
        { id: 'rules', size: '36%', min: 240, content: <RuleList rules={data.rules} /> },
        { id: 'held frames', min: 360, content: <HeldFrames held={data.held} /> },
      ]}
    />
  );
}
