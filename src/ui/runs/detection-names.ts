import type { DetectionType } from '../../analysis/diagnosis/detection';

/** A type's name is true of all its detections, whose own titles may say more. */
export const DETECTION_NAMES: Record<DetectionType, string> = {
  'altered-value': 'Altered value',
  'budget-exhausted': 'Budget exhausted',
  'handoff-loss': 'Dropped at hand-off',
  'handoff-not-received': 'Hand-off never received',
  'ignored-result': 'Ignored result',
  'ping-pong': 'Ping-pong',
  'repeated-call': 'Repeated call',
  'tool-error': 'Tool error',
  truncated: 'Truncated output',
  'unrecovered-error': 'Unrecovered error',
};

export const detectionName = (type: string): string =>
  Object.hasOwn(DETECTION_NAMES, type) ? DETECTION_NAMES[type as DetectionType] : type;
