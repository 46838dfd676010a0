import { append } from '../../../json/collections';
import { plural } from '../../../trace/wording';
import type { Analysis } from '../../analyse';
import { timelineOf } from '../../turns/timeline';
import { agentName } from '../../turns/turn-text';
import type { Work } from '../../work';
import { silentResult } from '../admission';
import { authorOfFailure, errorLine } from '../failed-code';
import type { FailedStep } from '../failures';
import type { Detector, DraftDetection, Observations } from './detector';

function describe(analysis: Analysis, failures: FailedStep[], tool: string | undefined): DraftDetection {
  const { run, turns } = analysis;
  const first = failures[0]!;
  const agent = agentName(analysis, first.span);
  const kind = turns.kinds[first.span];
  const step = tool ?? (kind === 'model' ? 'A model call' : kind === 'agent' ? agent : run.spans[first.span]!.name);
  const subject = step === agent || !turns.turnOf[first.span] ? step : `${step} in ${agent}`;
  const how = first.isUnderOk && run.spans[first.span]!.start >= 0 ? 'returned an error under an OK status' : 'failed';
  const times = failures.length > 1 ? ` ${plural(failures.length, 'time')}` : '';
  const silent = silentResult(analysis, failures.at(-1)!);
  const ending = silent ? `${agent} carried on without saying so` : 'no retry or fallback succeeded';
  return {
    type: tool === undefined ? 'unrecovered-error' : 'tool-error',
    title: silent ? 'Swallowed error' : 'Unrecovered error',
    message: `${subject} ${how}${times}, and ${ending}.`,
    mast: silent ? '2.4' : null,
    evidence: first.isUnderOk || silent ? 'inferred' : 'recorded',
    spans: failures.map(({ span }) => span),
    quotes: [{ span: first.span, text: errorLine(first.text) }, ...(silent ? [silent] : [])],
    origin: authorOfFailure(analysis, first),
    affected: failures.flatMap(({ span }) => [span, timelineOf(analysis).callBefore(turns.turnOf[span], span) ?? span]),
  };
}

function* find({ analysis, failures, toolCalls }: Observations): Work<DraftDetection[]> {
  const { run, turns } = analysis;
  const tools = new Map(toolCalls.map(({ span, tool }) => [span, tool]));
  const faults = new Map<string, FailedStep[]>();
  for (const failure of failures) {
    const { span, outcome } = failure;
    // One tool that is down is one fault, whoever calls it.
    const fault = tools.get(span) ?? `${turns.turnOf[span]?.agent} ${run.spans[span]!.name}`;
    // Some frameworks throw at a token limit, which is reported as the cut that it is.
    if (outcome === 'unrecovered' && run.facts[span]!.stopReason !== 'truncated') append(faults, fault, failure);
  }
  const drafts = [];
  for (const group of faults.values()) {
    yield;
    drafts.push(describe(analysis, group, tools.get(group[0]!.span)));
  }
  return drafts;
}

/** A step fails, by its status or by its result, and no retry or fallback succeeds. */
export const unrecoveredError: Detector = { waitsForEnd: true, find };
