import type { AuthorizationView } from '@shared/api/authorization';
import { LogIn, LogOut, RefreshCw, StepForward, TimerOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { useSession } from '../../core/session-context';
import { Button } from '../../ui/Button';

export function AuthorizationActions({ login: { token } }: { login: AuthorizationView }): ReactNode {
  const { id: session, login: underWay } = useSession();
  const actions = [
    {
      label: 'Refresh',
      icon: RefreshCw,
      may: token?.refreshable,
      act: () => engine.refreshToken({ session }),
    },
    { label: 'Expire', icon: TimerOff, may: token, act: () => engine.expireToken({ session }) },
    { label: 'Log out', icon: LogOut, may: token, act: () => engine.logOut({ session }) },
    { label: 'Log in again', icon: LogIn, may: true, act: () => engine.logIn({ session, stepwise: false }) },
    {
      label: 'Step through',
      icon: StepForward,
      may: true,
      act: () => engine.logIn({ session, stepwise: true }),
    },
  ];
  return actions.map(({ label, icon, may, act }) => {
    const enabled = Boolean(may) && !underWay;
    return (
      <Button
        key={label}
        variant="quiet"
        icon={icon}
        aria-disabled={!enabled}
        onClick={() => enabled && attempt(act())}
      >
        {label}
      </Button>
    );
  });
}
