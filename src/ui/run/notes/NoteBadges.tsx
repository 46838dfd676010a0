import { scoreText } from '../../../trace/score';
import { excerpt, plural } from '../../../trace/wording';
import { Badge, BadgeButton } from '../../kit/Badge';
import { useAnswer, useHost } from '../../state/hooks';
import { useNotes } from './notes-context';

const IN_TITLE = 8;

/** What notes and scores add to a run's header. */
export default function NoteBadges() {
  const { view } = useHost();
  const { notes = [], verdict, carriedVerdict, error } = useNotes() ?? {};
  const { data: scores = [] } = useAnswer('scores');
  const list = (tone: 'accent' | 'neutral' | 'warning', label: string, lines: string[]) => (
    <BadgeButton
      tone={tone}
      title={lines
        .slice(0, IN_TITLE)
        .map((line) => excerpt(line))
        .join('\n')}
      onClick={() => view.visit({ panel: 'notes' })}
    >
      {label}
    </BadgeButton>
  );
  return (
    <>
      {carriedVerdict && carriedVerdict.text !== verdict?.text && (
        <Badge tone={carriedVerdict.text === 'right' ? 'good' : 'error'}>marked {carriedVerdict.text} in the file</Badge>
      )}
      {error && list('warning', 'notes could not be read', [])}
      {notes.length > 0 &&
        list(
          'accent',
          plural(notes.length, 'note'),
          notes.map(({ text }) => text),
        )}
      {scores.length > 0 &&
        list(
          'neutral',
          plural(scores.length, 'score'),
          scores.map((score) => `${score.name}: ${scoreText(score)}`),
        )}
    </>
  );
}
