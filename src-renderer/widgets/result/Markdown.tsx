import { openableLink } from '@shared/links';
import { FRONT_MATTER } from '@shared/skills';
import { memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';

const PLUGINS = [remarkGfm];

// Raw HTML is shown as text, which is react-markdown's default. Nothing here can load or navigate.
const COMPONENTS: Components = {
  a: ({ href = '', children }) => {
    const url = openableLink(href);
    if (!url) return <span title={href}>{children}</span>;
    return (
      <button
        type="button"
        role="link"
        className="link"
        title={url}
        onClick={() => attempt(engine.openLink({ url }))}
      >
        {children}
      </button>
    );
  },
  img: ({ src, alt }) => (
    <span className="muted" title={src}>
      [image not loaded{alt && `: ${alt}`}]
    </span>
  ),
};

export default memo(function Markdown({ text }: { text: string }): ReactNode {
  // As Markdown, it would be a rule and one long heading.
  const [frontMatter = ''] = FRONT_MATTER.exec(text) ?? [];
  return (
    <div className="markdown" dir="auto">
      {frontMatter && <pre>{frontMatter.trimEnd()}</pre>}
      <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
        {text.slice(frontMatter.length)}
      </ReactMarkdown>
    </div>
  );
});
