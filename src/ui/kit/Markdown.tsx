import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';

// Trace text is untrusted: HTML stays text, no image loads, and a link shows where it leads instead of leading there.
const COMPONENTS: Components = {
  img: ({ alt, src }) => <span className="text-muted">{`![${alt ?? ''}](${String(src)})`}</span>,
  a: ({ href, children }) => (
    <span>
      <span className="underline decoration-dotted">{children}</span>
      {typeof children === 'string' && href?.endsWith(children) ? null : <span className="text-muted"> ({href})</span>}
    </span>
  ),
  input: ({ checked }) => (checked ? '[x]' : '[ ]'),
  ...Object.fromEntries(['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((heading) => [heading, 'h4'])),
};
const PLUGINS = [remarkGfm];
const asWritten = (address: string) => address;

export default function Markdown({ text }: { text: string }) {
  return (
    <div className="prose whitespace-normal">
      <ReactMarkdown components={COMPONENTS} remarkPlugins={PLUGINS} urlTransform={asWritten}>
        {text}
      </ReactMarkdown>
    </div>
  );
}
