import { lazy, Suspense } from 'react';
import type { ResultViewSlot } from '../../core/slots';

const AppView = lazy(() => import('./AppView'));

export const appResultView: ResultViewSlot = {
  id: 'app',
  label: 'App',
  first: true,
  lasts: true,
  useApplies: (call) => call.view !== undefined,
  View: ({ call }) => (
    <Suspense>
      <AppView call={call} />
    </Suspense>
  ),
};
