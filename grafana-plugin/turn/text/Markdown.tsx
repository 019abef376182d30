import { css } from '@emotion/css';
import { ErrorBoundary } from '@grafana/ui';
import { memo, type ReactElement, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { themedStyles } from '../styles';

/** A longer text is shown as it was written: parsing it could hold up the page. */
const MAX_MARKDOWN_LENGTH = 50_000;

/** Some agents answer in JSON, whose indentation Markdown would drop. */
const STARTS_AS_JSON = /^\s*(\[\s*)?\{\s*"/;

/** Any other target, such as a path in the repository, would lead nowhere from here. */
function Link({ href = '', children }: { href?: string; children?: ReactNode }): ReactElement {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return <span title={href}>{children}</span>;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

const COMPONENTS: Components = {
  a: Link,
  // An image is never fetched: its address can carry data away.
  img: ({ src, alt }) => <Link href={src}>[image{alt && `: ${alt}`}]</Link>,
  input: ({ checked }) => (checked ? '☑' : '☐'),
  // A message's headings are not the page's.
  ...Object.fromEntries(['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((tag) => [tag, Heading])),
};

function Heading({ children }: { children?: ReactNode }): ReactElement {
  return (
    <p>
      <strong>{children}</strong>
    </p>
  );
}

/** HTML in the text shows as text. */
export const Markdown = memo(function Markdown({ text }: { text: string }): ReactElement {
  const styles = useStyles();
  return (
    <div className={styles.markdown}>
      <ErrorBoundary dependencies={[text]}>
        {({ error }) =>
          error || text.length > MAX_MARKDOWN_LENGTH ? (
            <p>{text}</p>
          ) : STARTS_AS_JSON.test(text) ? (
            <pre>{text}</pre>
          ) : (
            <ReactMarkdown remarkPlugins={[remarkGfm]} components={COMPONENTS}>
              {text}
            </ReactMarkdown>
          )
        }
      </ErrorBoundary>
    </div>
  );
});

const useStyles = themedStyles(({ colors, spacing }) => ({
  markdown: css({
    overflowWrap: 'anywhere',
    'p, ul, ol, pre, table, blockquote': { margin: spacing(0, 0, 1) },
    '> :last-child': { marginBottom: 0 },
    p: { whiteSpace: 'pre-wrap' },
    'ul, ol': { paddingLeft: spacing(3) },
    a: { color: colors.text.link, textDecoration: 'underline' },
    'code, pre': { whiteSpace: 'pre-wrap' },
    ':not(pre) > code': { padding: spacing(0, 0.5) },
    blockquote: { paddingLeft: spacing(1.5), borderLeft: `3px solid ${colors.border.medium}` },
    'th, td': { padding: spacing(0.25, 1), border: `1px solid ${colors.border.weak}` },
  }),
}));
