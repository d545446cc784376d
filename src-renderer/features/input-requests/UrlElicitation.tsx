import type { ReactNode } from 'react';
import { PageToOpen } from '../../widgets/result/PageToOpen';
import { stringParam } from './params';
import { ELICITATION_REFUSALS, InputRequestCard, type InputRequestProps } from './InputRequestCard';

const ACCEPT = {
  label: 'Accept',
  hint: 'Tell the server that you agreed to visit the page',
  result: '{"action":"accept"}',
  primary: true,
};

export function UrlElicitation(props: InputRequestProps): ReactNode {
  const { params } = props.request;
  return (
    <InputRequestCard {...props} responses={[...ELICITATION_REFUSALS, ACCEPT]}>
      <div className="scroll padded stack">
        <PageToOpen message={stringParam(params, 'message')} url={stringParam(params, 'url')} />
      </div>
    </InputRequestCard>
  );
}
