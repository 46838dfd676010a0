import { proxy } from 'comlink';
import type { ShownRuling } from '../../../judge/judging';
import type { ChatRequest } from '../../../replay/chat';
import { failureOf, type Failure } from '../../../trace/input-error';
import { plural } from '../../../trace/wording';
import { changeNote } from '../../notes/kept-notes';
import { useAnswer, useHost, useRun } from '../../state/hooks';
import { serverOf } from '../../state/host';
import { Consent, SetUpEndpoint } from '../Consent';
import { Problem } from '../FormParts';
import { complete, useEndpoint } from '../model-link';
import { useJudged } from './use-judged';

function Ready({ model, within }: { model: string; within?: string }) {
  const host = useHost();
  const { ref } = useRun();
  const { rulings, running, failure, update } = useJudged();
  // The forecast stands still during a run, or every answer would have the requests built again.
  const answered = running?.before ?? rulings.map(({ id }) => id);
  const { data: forecast, isPlaceholderData } = useAnswer('judgeForecast', { within, answered });
  if (!forecast)
    return (
      <p aria-busy className="text-muted">
        Counting what would be sent…
      </p>
    );
  if (forecast.blocked !== undefined) return <p className="text-muted">{forecast.blocked}</p>;
  const { requests, tokens, unreadable } = forecast;

  async function start() {
    const abort = new AbortController();
    const client = (request: ChatRequest) => complete(host, request, abort.signal);
    let unkept: Failure | undefined;
    async function report(ruling: ShownRuling) {
      update((state) => ({
        model,
        rulings: [...state.rulings, ruling],
        running: { ...state.running!, answered: state.running!.answered + 1 },
      }));
      try {
        await changeNote(host, await host.engine.ask(ref, 'keptRuling', ruling, model));
      } catch (error) {
        const { cause, nextStep } = failureOf(error);
        unkept = { cause: `These results will not outlast this page. ${cause}`, nextStep };
      }
    }
    update(() => ({ failure: undefined, running: { answered: 0, of: requests, before: answered, abort } }));
    const ended = await host.engine
      .ask(ref, 'runJudge', { within, answered, server: serverOf(host) }, model, proxy(client), proxy(report))
      .catch(failureOf);
    update(() => ({ failure: ended ?? unkept, running: undefined }));
  }

  return (
    <>
      {failure && <Problem failure={failure} />}
      {(running || (requests > 0 && !isPlaceholderData)) && (
        <Consent
          action={within ? 'Judge this turn' : rulings.length > 0 ? 'Judge the rest' : 'Judge this run'}
          what={`${plural(requests, 'request')} for ${model}`}
          tokens={tokens}
          running={running && { progress: `${running.answered} of ${running.of} answered by`, abort: running.abort }}
          start={start}
        />
      )}
      {unreadable > 0 && (
        <p className="text-xs text-muted">Cannot tell for {plural(unreadable, 'step')} whose text is missing or redacted.</p>
      )}
    </>
  );
}

/** Starts the judge on the run, or on the turn of the span `within`. */
export function JudgeControl({ within }: { within?: string }) {
  const endpoint = useEndpoint();
  if (endpoint?.model) return <Ready model={endpoint.model} within={within} />;
  return endpoint !== undefined && <SetUpEndpoint lacks={endpoint ? 'No model is named for the judge.' : undefined} />;
}
