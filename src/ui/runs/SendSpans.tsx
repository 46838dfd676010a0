import { CopyButton } from '../kit/text-buttons';
import { useHost } from '../state/hooks';

function Line({ text, what }: { text: string; what: string }) {
  return (
    <p className="flex items-center justify-between gap-2 rounded-md bg-chip px-2.5 py-1.5">
      <code className="font-mono text-xs wrap-anywhere">{text}</code>
      <CopyButton text={text} what={what} />
    </p>
  );
}

/** How to get a run into the store. */
export function SendSpans() {
  const { base } = useHost();
  const { port, hostname } = new URL(base);
  const address = base.replace(/\/$/, '');
  const isLoopback = ['localhost', '127.0.0.1', '[::1]'].includes(hostname);
  const isUsual = isLoopback && port === '4318';
  const token = isLoopback ? '' : 'HOPSCOPE_TOKEN="<access token>" ';
  return (
    <div className="space-y-2 rounded-lg border bg-sunken p-4">
      <p className="font-medium">Waiting for a run</p>
      <p className="text-muted">
        Start a Python program like this, and its run appears here as it happens. It needs no tracing code. If a package is
        missing, the command prints the <code className="font-mono text-xs">pip install</code> line for it.
      </p>
      <Line text={`${token}hopscope run ${isUsual ? '' : `--to ${address} `}-- python app.py`} what="command" />
      <p className="pt-2 text-muted">
        Or use an OpenTelemetry exporter, in any language.{' '}
        {isUsual ? 'This is the exporters’ default address, so there is nothing to set:' : 'Point the exporter here:'}
      </p>
      <Line text={`OTEL_EXPORTER_OTLP_ENDPOINT=${address}`} what="setting" />
      {!isLoopback && <Line text='OTEL_EXPORTER_OTLP_HEADERS="Authorization=Bearer%20<access token>"' what="setting" />}
    </div>
  );
}
