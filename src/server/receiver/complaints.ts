import { wholeWordExcerpt } from '../../trace/wording';
import { tokenSetting } from '../addresses';
import { hostOf, type Denial, type GuardedRequest } from '../guard';
import { StoreFault } from '../../store/faults';
import type { Refusal } from './refusal';

/** Past this many different messages, the sender is making them up. */
const MAX_MESSAGES = 200;

const WITH_TOKEN = `give the exporter ${tokenSetting('<token>')}, or give a vendor’s SDK the token as LANGFUSE_SECRET_KEY, PHOENIX_API_KEY or LANGSMITH_API_KEY`;
export const NO_TOKEN = `It lacks the access token: ${WITH_TOKEN}.`;

const quoted = (text: string) => `“${wholeWordExcerpt(text, 80)}”`;
const pathOf = ({ url = '' }: GuardedRequest) => url.replace(/^https?:\/\/[^/]*|\?.*$/gs, '');

/** Browsers ask for much that is not there, and that is no news. */
const isFromExporter = (request: GuardedRequest) =>
  /\/v1\/(?:traces|logs|metrics|batch|stream)\/?$/.test(pathOf(request)) || request.method === 'POST' || request.method === 'PUT';

/** Most exporters keep quiet about a refusal, so the terminal says it: each kind once, and with its remedy. */
export class Complaints {
  private readonly said = new Set<string>();
  /** The faults of the store that have been told since spans were last stored. */
  private readonly standing = new Set<string>();

  constructor(private readonly tell: (message: string) => void) {}

  /** Messages that differ only in their figures and quotations are of one kind. */
  say(message: string, kind = message.replace(/“[^”]*”|"[^"]*"|\b\d[\d,]*\b/g, '')): void {
    if (this.said.has(kind) || this.said.size >= MAX_MESSAGES) return;
    this.said.add(kind);
    this.tell(message);
  }

  refused({ isFinal, message }: Refusal, cause?: unknown): void {
    if (isFinal) return this.say(`A request was refused, and its spans are not stored. ${message}`);
    if (!(cause instanceof StoreFault))
      return this.say(`A request was put off, and its spans are lost unless it is sent again. ${message}`);
    if (!this.standing.has(message)) this.tell(`Spans arrived, but could not be stored. ${message}`);
    this.standing.add(message);
  }

  stored(): void {
    if (this.standing.size > 0) this.tell('Spans are being stored again.');
    this.standing.clear();
  }

  denied(request: GuardedRequest, denial: Denial): void {
    if (!isFromExporter(request)) return;
    const reasons = {
      host: `It is addressed to ${quoted(hostOf(request))}, and without an access token Hopscope answers only to localhost. For an exporter in a container or on another machine, start Hopscope with --host 0.0.0.0, and use the settings that it prints.`,
      origin: `It comes from a page of ${quoted(String(request.headers.origin))}, and only Hopscope’s own page may call it. Send a browser’s spans through your own server or a Collector.`,
      token: NO_TOKEN,
    };
    this.say(`A request was refused, and its spans are not stored. ${reasons[denial]}`);
  }

  notFound(request: GuardedRequest): void {
    if (!isFromExporter(request) || request.method === 'GET') return;
    this.say(
      `A ${request.method} to ${quoted(pathOf(request))} was refused, since spans go to POST /v1/traces. Give OTEL_EXPORTER_OTLP_ENDPOINT the address without a path. An endpoint in code, or OTEL_EXPORTER_OTLP_TRACES_ENDPOINT, must end in /v1/traces.`,
    );
  }
}
