import { DEFAULT_REDIRECT_URI, type AuthorizationMethod } from '@shared/authorization-steps';
import { LOGIN_SECRETS, looksSecret } from '@shared/masking';
import type { ReactNode } from 'react';
import { Setting, useDraft } from './settings-controls';
import { PathInput } from '../../widgets/paths/PathInput';
import { type Column, RowsEditor } from '../../ui/RowsEditor';
import { type AuthorizationDraft, usesToken } from './authorization-draft';

type TextName = Exclude<keyof AuthorizationDraft, 'method' | 'clientAuth' | 'params' | 'dpop' | 'assumePkce'>;

const METHODS: [AuthorizationMethod | undefined, string][] = [
  [undefined, 'When the server requires it'],
  ['browser', 'Browser'],
  ['client-credentials', 'Client credentials'],
  ['token', 'Bearer token'],
  ['jwt-bearer', 'JWT grant (workload identity)'],
  ['enterprise', 'Enterprise identity provider'],
  ['none', 'None'],
];
const PARAMETER_COLUMNS: Column[] = [
  { label: 'Parameter name', placeholder: 'audience', grow: 2 },
  { label: 'Parameter value', placeholder: 'value', grow: 3, concealed: ([name = '']) => looksSecret(name) },
];

function useAuthorization(): [AuthorizationDraft, (changed: Partial<AuthorizationDraft>) => void] {
  const { draft, change } = useDraft();
  return [draft.login, (changed) => change({ login: { ...draft.login, ...changed } })];
}

function Text(props: { name: TextName; label: string; placeholder?: string; hint?: string }): ReactNode {
  const { name, label, placeholder, hint } = props;
  const [login, change] = useAuthorization();
  const value = login[name] ?? '';
  const concealed = value && LOGIN_SECRETS.some((secret) => secret === name);
  return (
    <Setting label={label} hint={hint}>
      <input
        className={`input mono ${concealed ? 'concealed' : ''}`}
        aria-label={label}
        placeholder={placeholder}
        spellCheck={false}
        value={value}
        onChange={(event) => change({ [name]: event.target.value })}
      />
    </Setting>
  );
}

function Choice<Name extends 'method' | 'clientAuth' | 'dpop' | 'assumePkce'>(props: {
  name: Name;
  label: string;
  options: [value: AuthorizationDraft[Name], text: string][];
}): ReactNode {
  const { name, label, options } = props;
  const [login, change] = useAuthorization();
  return (
    <Setting label={label}>
      <select
        className="input"
        aria-label={label}
        value={String(login[name])}
        onChange={({ target }) => change({ [name]: options[target.selectedIndex]?.[0] })}
      >
        {options.map(([value, text]) => (
          <option key={text} value={String(value)}>
            {text}
          </option>
        ))}
      </select>
    </Setting>
  );
}

function Overrides({ inBrowser }: { inBrowser: boolean }): ReactNode {
  const [login, change] = useAuthorization();
  const found = 'from the metadata';
  return (
    <details className="authorization-more">
      <summary>Overrides, for a provider with quirks</summary>
      <div className="stack">
        <Text name="resource" label="Resource" placeholder={found} hint="“none” leaves the parameter out." />
        <Text name="issuer" label="Issuer" placeholder={found} />
        <Text name="issuerMetadataUrl" label="Metadata URL" placeholder={found} />
        {inBrowser && <Text name="authorizationEndpoint" label="Authorization URL" placeholder={found} />}
        <Text name="tokenEndpoint" label="Token URL" placeholder={found} />
        {inBrowser && <Text name="registrationEndpoint" label="Registration URL" placeholder={found} />}
        <Setting label="Extra parameters">
          <RowsEditor
            noun="parameter"
            columns={PARAMETER_COLUMNS}
            rows={login.params}
            onChange={(params) => change({ params })}
          />
        </Setting>
        <Choice
          name="clientAuth"
          label="Secret goes"
          options={[
            [undefined, 'As the metadata says'],
            ['client_secret_basic', 'In a Basic header'],
            ['client_secret_post', 'In the body'],
            ['none', 'Nowhere'],
          ]}
        />
        <Choice
          name="dpop"
          label="DPoP"
          options={[
            [undefined, 'If the server requires it'],
            [true, 'Always'],
            [false, 'Never'],
          ]}
        />
        {inBrowser && (
          <>
            <Choice
              name="assumePkce"
              label="PKCE"
              options={[
                [undefined, 'Must be in the metadata'],
                [true, 'Assume it'],
              ]}
            />
            <Text name="waitSeconds" label="Browser timeout" placeholder="300" hint="In seconds." />
          </>
        )}
      </div>
    </details>
  );
}

function OAuthFields(): ReactNode {
  const [{ method = 'browser', clientKeyFile = '' }, change] = useAuthorization();
  const inBrowser = method === 'browser';
  return (
    <>
      {method === 'enterprise' && (
        <>
          <Text name="idpTokenEndpoint" label="IdP token URL" />
          <Text name="idpClientId" label="IdP client ID" />
          <Text name="idpClientSecret" label="IdP client secret" placeholder="none" />
        </>
      )}
      <Text
        name="clientId"
        label="Client ID"
        placeholder={inBrowser ? 'registered automatically' : undefined}
      />
      <Text name="clientSecret" label="Client secret" placeholder="none" />
      <Setting label="Signing key">
        <PathInput
          label="Signing key"
          kind="file"
          placeholder="PEM file, in place of a secret"
          value={clientKeyFile}
          onChange={(path) => change({ clientKeyFile: path })}
        />
      </Setting>
      {clientKeyFile && <Text name="clientKeyId" label="Key ID" placeholder="none" />}
      <Text name="scope" label="Scopes" placeholder="those that the server names" />
      {inBrowser && (
        <>
          <Text
            name="redirectUri"
            label="Redirect URI"
            placeholder={DEFAULT_REDIRECT_URI}
            hint="A client that you register yourself has to allow it."
          />
          <Text
            name="clientMetadataUrl"
            label="Metadata document"
            placeholder="none"
            hint="The https URL of your Client ID Metadata Document."
          />
        </>
      )}
      <Overrides inBrowser={inBrowser} />
    </>
  );
}

export function AuthorizationFields(): ReactNode {
  const [login] = useAuthorization();
  const { method } = login;
  return (
    <>
      <Choice name="method" label="Method" options={METHODS} />
      {usesToken(login) && <Text name="token" label={method === 'enterprise' ? 'ID token' : 'Token'} />}
      {method !== 'token' && method !== 'none' && <OAuthFields />}
    </>
  );
}
