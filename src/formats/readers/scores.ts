import { asList, asNumber, asObject, asText, isObject, type Json, type JsonObject } from '../../json/value';
import { normalId } from '../../trace/ids';
import type { JsonFormat } from '../format';
import type { FoundScore } from '../input-scores';

// Backends keep scores apart from spans, each in a shape of its own.

/** A correction is a better output, and no score. */
const LANGFUSE_TYPES = ['NUMERIC', 'BOOLEAN', 'CATEGORICAL', 'TEXT'];
const LANGFUSE_SOURCES = ['API', 'EVAL', 'ANNOTATION'];

function langfuseValue(score: JsonObject, type: Json | undefined): Json | undefined {
  if (type === 'BOOLEAN') return typeof score.value === 'number' ? score.value !== 0 : score.value;
  // A category without a config has the number 0, which means nothing.
  return type === 'NUMERIC' ? score.value : (score.stringValue ?? score.string_value ?? score.value);
}

/** Version 3 of the API names what is scored in `subject`. A score of a session or an experiment names no trace. */
function langfuseScore(score: JsonObject): FoundScore | undefined {
  const type = score.dataType ?? score.data_type;
  if (!LANGFUSE_TYPES.includes(type as string) || !LANGFUSE_SOURCES.includes(score.source as string)) return undefined;
  const subject = asObject(score.subject);
  const idOf = (kind: string) => (subject.kind === kind ? subject.id : undefined);
  return {
    traceId: normalId(score.traceId ?? score.trace_id ?? subject.traceId ?? subject.trace_id ?? idOf('trace')),
    spanId: normalId(score.observationId ?? score.observation_id ?? idOf('observation')) || undefined,
    id: score.id,
    name: score.name,
    value: langfuseValue(score, type),
    explanation: score.comment,
    source: score.source,
    time: score.timestamp,
  };
}

function phoenixAnnotation(annotation: JsonObject): FoundScore | undefined {
  if (annotation.annotator_kind === undefined || !('result' in annotation)) return undefined;
  const { score, label, explanation } = asObject(annotation.result);
  return {
    traceId: normalId(annotation.trace_id),
    spanId: normalId(annotation.span_id),
    id: annotation.id,
    name: annotation.name,
    value: score,
    label,
    explanation,
    source: annotation.annotator_kind,
    time: annotation.created_at,
  };
}

function langsmithFeedback(feedback: JsonObject): FoundScore | undefined {
  if (!('feedback_source' in feedback) || !feedback.key || !feedback.run_id) return undefined;
  const { score, value } = feedback;
  return {
    spanId: normalId(feedback.run_id),
    id: feedback.id,
    name: feedback.key,
    value: score ?? value,
    label: score === undefined || score === null ? undefined : value,
    explanation: feedback.comment,
    source: asObject(feedback.feedback_source).type,
    time: feedback.created_at,
  };
}

const scoreIn = (record: JsonObject) => langfuseScore(record) ?? phoenixAnnotation(record) ?? langsmithFeedback(record);

/** Scores that are records of their own, in an export or a reply beside the spans. */
export const scoreRecords: JsonFormat = {
  envelopeKeys: ['scores', 'annotations', 'feedback', 'data'],
  recognises: (record) => scoreIn(record) !== undefined,
  read: (record, context) => context.score(scoreIn(record)!),
};

/** A LangSmith run sums up its feedback by key: the mean of the numbers, and how often each label was given. */
export function langsmithStats(run: JsonObject, spanId: string): FoundScore[] {
  return Object.entries(asObject(run.feedback_stats)).flatMap(([name, stats]): FoundScore | FoundScore[] => {
    if (!isObject(stats)) return { spanId, name, value: stats };
    const explanation = asList(stats.comments).map(asText).filter(Boolean).join('\n');
    const labels = Object.entries(asObject(stats.values)).map(([value, count]) => ({ value, count: asNumber(count) }));
    const results = asNumber(stats.avg) === undefined ? labels : [{ value: stats.avg, count: asNumber(stats.n) }];
    return results.map((result) => ({ spanId, name, explanation, ...result }));
  });
}

/** An expectation is no score, and an assessment that another has overridden is no longer valid. */
export const mlflowAssessments = (info: JsonObject, traceId: string): FoundScore[] =>
  asList(info.assessments)
    .map(asObject)
    .filter(({ valid }) => valid !== false)
    .map((assessment) => ({
      traceId,
      spanId: normalId(assessment.span_id) || undefined,
      id: assessment.assessment_id,
      name: assessment.assessment_name ?? assessment.name,
      value: asObject(assessment.feedback).value,
      explanation: assessment.rationale,
      source: asObject(assessment.source).source_type,
      time: assessment.create_time,
    }));
