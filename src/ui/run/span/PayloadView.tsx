import { useState } from 'react';
import type { SpanDetail } from '../../../api/span';
import { messageText, partText, payloadText, type Message, type Payload } from '../../../trace/content';
import { excerpt, plural } from '../../../trace/wording';
import { Badge } from '../../kit/Badge';
import { CopyButton } from '../../kit/text-buttons';
import { Highlight } from '../../kit/Highlight';
import { useHasMarks } from '../../kit/marks';
import { Paged } from '../../kit/Paged';
import { RawText, TraceText } from '../../kit/TraceText';
import { PartView } from './PartView';

const BOX = 'rounded-lg border bg-page px-3 py-2';
const ORDINARY_ENDS = [undefined, 'completed', 'tool_call'];

function Parts({ message }: { message: Message }) {
  const hasMarks = useHasMarks();
  return (
    <Paged items={message.parts} size={30} isWanted={(part) => hasMarks(partText(part))}>
      {(part, index) => <PartView key={index} part={part} />}
    </Paged>
  );
}

function MessageView({ message }: { message: Message }) {
  const hasMarks = useHasMarks();
  const [isOpened, setOpened] = useState(false);
  const text = messageText(message);
  const isState = message.role === 'state';
  const isFolded = message.role === 'system' && text.length > 160 && !isOpened && !hasMarks(text);
  return (
    <div className={`space-y-1.5 ${isState ? 'rounded-lg bg-sunken px-3 py-2' : BOX}`}>
      <div className="flex items-center gap-2">
        <span className={isState ? 'text-xs text-muted' : 'eyebrow'}>
          {isState ? 'The graph’s state, besides its messages' : message.role}
        </span>
        {message.name && (
          <span className="truncate text-xs text-muted">
            <Highlight text={message.name} />
          </span>
        )}
        {!ORDINARY_ENDS.includes(message.finishReason) && (
          <Badge tone="warning">{message.finishReason!.replaceAll('_', ' ')}</Badge>
        )}
        <span className="ml-auto" />
        <CopyButton text={text} what={isState ? 'state' : 'message'} />
      </div>
      {isFolded ? (
        <p className="text-muted wrap-anywhere">
          {excerpt(text, 110)}{' '}
          <button className="link" onClick={() => setOpened(true)}>
            Show all
          </button>
        </p>
      ) : (
        <Parts message={message} />
      )}
    </div>
  );
}

interface Props {
  payload: Payload;
  isRaw?: boolean;
  /** Text and a lone message get no frame. */
  isBare?: boolean;
  /** How many leading messages start folded, and a word for them. */
  folded?: number;
  foldedAs?: string;
}

export function PayloadView({ payload, isRaw, isBare, folded = 0, foldedAs }: Props) {
  const hasMarks = useHasMarks();
  const [isUnfolded, setUnfolded] = useState(false);
  const { messages, text, cut } = payload;
  const hidden = isUnfolded || !messages || messages.slice(0, folded).map(messageText).some(hasMarks) ? 0 : folded;
  const frame = isBare ? '' : BOX;
  return (
    <div className="space-y-2">
      {isRaw ? (
        <div className={frame}>
          <RawText text={payloadText(payload)} />
        </div>
      ) : !messages ? (
        <div className={frame}>
          <TraceText text={text} />
        </div>
      ) : isBare && messages.length === 1 ? (
        <Parts message={messages[0]!} />
      ) : (
        <>
          {hidden > 0 && (
            <button
              className="w-full rounded-lg border border-dashed px-3 py-1.5 text-left text-xs text-muted hover:bg-hover"
              onClick={() => setUnfolded(true)}
            >
              Show {plural(hidden, `${foldedAs} message`)}
            </button>
          )}
          <Paged items={messages.slice(hidden)} size={40} isWanted={(message) => hasMarks(messageText(message))}>
            {(message, index) => <MessageView key={hidden + index} message={message} />}
          </Paged>
        </>
      )}
      {cut && <CutOff />}
    </div>
  );
}

export const CutOff = ({ what = 'The recorded value' }: { what?: string }) => (
  <p className="text-xs font-normal text-warning">{what} is cut off here, probably by an attribute length limit.</p>
);

export const Gone = ({ why }: { why: NonNullable<SpanDetail['gone']> }) => (
  <p className="text-muted">{why === 'expired' ? 'The payload has expired.' : 'The payload was left out of this export.'}</p>
);
