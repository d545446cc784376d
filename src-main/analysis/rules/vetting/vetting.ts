// Whether a server's text is out to mislead the model or its user.
import { type Family, specPage } from '../rule';
import { invisibleCharacterIn } from './hidden';
import { eachDefinitionText } from './model-text';

const SECURITY = specPage('server/tools#security-considerations');

export const vettingRules: Family = {
  name: 'Vetting',
  rules: [
    {
      id: 'hidden-characters',
      severity: 'warning',
      title: 'Invisible characters in a definition or the instructions',
      why: 'The model reads text that the user cannot see, or sees in another order. That is how instructions are smuggled in.',
      fix: 'Remove them. If the server is not yours, read the exact bytes before you trust it.',
      spec: SECURITY,
      watch: (report) =>
        eachDefinitionText((text, { seen, path, tool, label }) => {
          // A pattern names control characters in order to forbid them.
          const character = invisibleCharacterIn(
            path.at(-1) === 'pattern' ? text.replace(/\p{Cc}/gu, '') : text,
          );
          if (character)
            report(seen, `${label()} holds the invisible character ${character}.`, { path, tool });
        }),
    },
  ],
};
