import { Handle, Position, type Edge, type EdgeProps, type Node, type NodeProps } from '@xyflow/react';
import { MARK_RADIUS, pillAt, type Scene } from '../../graph/scene';
import { grown, type Point } from '../../graph/shapes';
import { RING, type Tag } from '../../graph/tags';
import { agentColour } from '../kit/Agent';

interface Pressable {
  isChosen: boolean;
  choose(): void;
}

export interface NodeState extends Pressable {
  /** It is marked as the chosen one is, but more lightly. */
  isLit?: boolean;
  isDimmed?: boolean;
  /** The traced text came from this agent. */
  isOrigin?: boolean;
  tag?: Tag;
}

export interface EdgeState extends Pressable {
  colour: string;
  /** The colour of a wide band behind the line. */
  halo?: 'accent' | 'trouble';
  isDimmed?: boolean;
  /** Its name for assistive tools, where that says more than its tip. */
  spoken?: string;
  /** What became of the traced text on it. */
  flow?: 'carried' | 'dropped';
  tag?: Tag;
}

/** A scene with what only a page has: a choice, and a way to change it. */
export type LiveScene = Scene<NodeState, EdgeState>;
export type FlowNode = Node<{ node: LiveScene['nodes'][number] }>;
export type FlowEdge = Edge<{ edge: LiveScene['edges'][number] }>;

const ALIGN = { start: 'items-start', middle: 'items-center', end: 'items-end' };
const MARKS = { error: 'bg-error', trouble: 'bg-trouble' };
const FLOWS = { carried: 'fill-origin', dropped: 'fill-page stroke-error' };
const HALOS = { accent: 'stroke-accent/25', trouble: 'stroke-trouble/20' };

export function AgentNode({ data: { node } }: NodeProps<FlowNode>) {
  const { name, about, text, lines, box, labelBox, corner = node.radius, mark, isChosen, isDimmed, tag } = node;
  const colour = agentColour(node.agent);
  const tint = (share: number, base = 'var(--color-page)') => `color-mix(in srgb, ${colour} ${share}%, ${base})`;
  const at = ({ x, y }: Point) => ({ left: x - box.x, top: y - box.y });
  const outline = isChosen || node.isLit ? 3 : 1.5;
  return (
    <>
      <button
        data-agent={name}
        data-origin={node.isOrigin ? '' : undefined}
        aria-label={about}
        aria-pressed={isChosen}
        title={about}
        className={`nopan pointer-events-auto relative isolate block size-full text-xs outline-offset-4! ${isDimmed ? 'text-muted' : 'font-semibold text-ink'}`}
        style={{ borderRadius: corner, boxShadow: isChosen ? `0 0 0 4px ${tint(20, 'transparent')}` : undefined }}
        onClick={node.choose}
      >
        {/* A CSS border would be rounded down to whole pixels, and its dashes cannot be chosen. */}
        <svg
          aria-hidden
          viewBox={`${box.x} ${box.y} ${box.width} ${box.height}`}
          className={`absolute inset-0 -z-1 overflow-visible ${isDimmed ? 'opacity-35' : ''}`}
        >
          {node.isOrigin && (
            <rect {...grown(box, RING / 2)} rx={corner + RING / 2} strokeWidth={2.5} className="fill-none stroke-trouble" />
          )}
          <rect
            {...grown(box, -outline / 2)}
            rx={corner - outline / 2}
            strokeWidth={outline}
            strokeDasharray={node.dashes}
            style={{ stroke: colour, fill: tint(isChosen ? 30 : 13) }}
          />
        </svg>
        {/* React Flow draws an edge only between handles. */}
        <Handle type="source" position={Position.Left} className="invisible" />
        <Handle type="target" position={Position.Left} className="invisible" />
        <span
          className={`absolute flex flex-col text-[12px] leading-[15px] whitespace-nowrap ${ALIGN[node.align]}`}
          style={{ ...at(labelBox), width: labelBox.width }}
        >
          {lines.map((line, row) => (
            <span key={row}>{line}</span>
          ))}
        </span>{' '}
        <span className={text.length > 5 ? 'text-[10px] tracking-tight' : ''}>{text}</span>
        {mark && (
          <span
            aria-hidden
            className={`absolute grid -translate-1/2 place-items-center rounded-full text-[10px] leading-none text-page ${MARKS[mark]}`}
            style={{ ...at(node.markAt), width: 2 * MARK_RADIUS, height: 2 * MARK_RADIUS }}
          >
            !
          </span>
        )}
      </button>
      {tag && (
        <span
          aria-hidden
          className="absolute rounded-full bg-warning text-center text-[11px] font-semibold leading-[18px] whitespace-nowrap text-page"
          style={{ ...at(tag.box), width: tag.box.width }}
        >
          {tag.text}
        </span>
      )}
    </>
  );
}

export function HandoffEdge({ data }: EdgeProps<FlowEdge>) {
  const { edge } = data!;
  const { about, line, width, colour, halo, label, text, choose, flow, tag } = edge;
  return (
    <g
      {...edge.data}
      data-flow={flow}
      role="button"
      tabIndex={0}
      aria-label={edge.spoken ?? about}
      aria-pressed={edge.isChosen}
      className="nopan group cursor-pointer outline-none!"
      style={{ pointerEvents: 'visiblePainted', opacity: edge.isDimmed ? 0.3 : 1 }}
      onClick={choose}
      onKeyDown={(event) => (event.key === 'Enter' || event.key === ' ') && (event.preventDefault(), choose())}
    >
      <title>{about}</title>
      <rect {...edge.target} fill="none" />
      <path
        d={line}
        fill="none"
        strokeWidth={width + 12}
        className={`group-focus-visible:stroke-accent/40 ${halo ? HALOS[halo] : 'stroke-transparent group-hover:stroke-ink/8'}`}
      />
      <path d={line} fill="none" strokeWidth={width} strokeDasharray={edge.dashes} style={{ stroke: colour }} />
      <path d={edge.arrow} style={{ fill: colour }} />
      {label && text && (
        <>
          <rect {...pillAt(label, text)} className="fill-page" style={{ stroke: colour }} />
          <text {...label} textAnchor="middle" dominantBaseline="central" className="fill-ink text-[11px] font-semibold">
            {text}
          </text>
        </>
      )}
      {tag && (
        <>
          <rect {...tag.box} rx={tag.box.height / 2} className={FLOWS[flow!]} />
          <text
            x={tag.box.x + tag.box.width / 2}
            y={tag.box.y + tag.box.height / 2}
            textAnchor="middle"
            dominantBaseline="central"
            className="fill-ink text-[11px] font-semibold"
          >
            {tag.text}
          </text>
        </>
      )}
    </g>
  );
}
