import { FINISHING_CLASSES } from '../../trace/lexicon';
import type { Span } from '../../trace/span';

import type { Convention } from '../convention';

/** Exceptions that frameworks raise to steer a run. Nothing has failed. */
const PAUSE = /^ *(?:[\w.]+\.)?(?:GraphInterrupt|NodeInterrupt|CallDeferred|ApprovalRequired)\b/m;
const JUMP = new RegExp(String.raw`^\s*(?:[\w.]+\.)?(?:ParentCommand|GeneratorExit|${FINISHING_CLASSES})\b`);
/** Some libraries raise when a reply is cut off, and then record no finish reason. */
const CUT_OFF = /MaxTokens(?:Error|Reached)|LengthFinishReason/;

const lastException = (span: Span) => span.events.findLast((event) => event.name === 'exception')?.attributes;

/** Status, `error.type` and exception events, which every OpenTelemetry span may have. */
export const otelCore: Convention = {
  name: 'OpenTelemetry',
  // It adds a code and a message to an error, or finds that the exception only steered the run.
  overrides: ['error'],
  describe(span, facts) {
    if (facts.kind === 'tool') facts.tool ??= span.name.replace(/^execute_tool /, '');
    if (facts.error === false) return;
    const type = span.attributes.text('error.type');
    const exception = lastException(span);
    const hasEscaped = /^true$/i.test(exception?.text('exception.escaped') ?? '');
    if (span.status !== 'error' && !facts.error && (!(type || hasEscaped) || span.status === 'ok')) return;
    const code = facts.error?.code ?? type ?? exception?.text('exception.type');
    const message = facts.error?.message ?? span.statusMessage ?? exception?.text('exception.message');
    // In JavaScript an interrupt's name comes after its value, on a line of its own.
    const raised = [code ?? '', exception?.text('exception.type') ?? '', message ?? ''];
    if (facts.kind === 'model' && raised.some((text) => CUT_OFF.test(text))) facts.stopReason ??= 'truncated';
    const isPause = raised.some((text) => PAUSE.test(text));
    if (isPause) facts.stopReason ??= 'paused';
    facts.error = isPause || raised.some((text) => JUMP.test(text)) ? false : { code, message };
  },
};
