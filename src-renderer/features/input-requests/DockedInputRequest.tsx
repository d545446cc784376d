import type { CallView } from '@shared/api/calls';
import { type ReactNode, useLayoutEffect } from 'react';
import { ErrorBoundary } from '../../ui/ErrorBoundary';
import { InputRequest } from './InputRequest';
import { useDocking, useOpenRequests } from './open-requests';

/** The oldest input request of the call in Result. */
export function DockedInputRequest({ call: { seq } }: { call: CallView }): ReactNode {
  const [request, ...others] = useOpenRequests().filter(({ call }) => call?.seq === seq);
  useLayoutEffect(() => {
    useDocking.setState({ shownCall: seq });
    return () => useDocking.setState({ shownCall: undefined });
  }, [seq]);
  return (
    request && (
      <ErrorBoundary key={request.id} name="The input request">
        <InputRequest request={request} waiting={others.length} />
      </ErrorBoundary>
    )
  );
}
