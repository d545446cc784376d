import { textAt } from '@shared/json/text';
import type { ReactNode } from 'react';
import { FormElicitation } from './FormElicitation';
import type { InputRequestProps } from './InputRequestCard';
import { Sampling } from './Sampling';
import { UrlElicitation } from './UrlElicitation';
import './input-requests.css';

export function InputRequest(props: InputRequestProps): ReactNode {
  const { id, method, params } = props.request;
  if (method === 'sampling/createMessage') return <Sampling key={id} {...props} />;
  if (textAt(params, ['mode']) === '"url"') return <UrlElicitation key={id} {...props} />;
  return <FormElicitation key={id} {...props} />;
}
