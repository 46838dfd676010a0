import type { Span } from '../../trace/span';
import type { Convention } from '../convention';

/** Agno catches what a run raises, and returns the error's message in the place of the reply. */
const hasFailed = ({ statusMessage }: Span) => statusMessage === 'run status: error';

/** Agno through OpenInference. */
export const agno: Convention = {
  name: 'Agno',
  keys: /^agno\.run\.id$/,
  describe(span, facts) {
    if (hasFailed(span)) facts.error ??= { message: span.attributes.text('output.value') };
  },
  content(span, content) {
    if (hasFailed(span)) content.output = undefined;
  },
};
