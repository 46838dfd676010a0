import type { OriginDetail } from '../../api/origin';
import { boundsOf } from '../../graph/shapes';
import { tagPlacer } from '../../graph/tags';
import { NODE_TAGS } from '../../api/origin-wording';
import type { LiveScene } from './scene-parts';

type Edge = LiveScene['edges'][number];

/** Lights the agents and hand-offs that a traced text passed through, marks those that dropped it, and dims the rest. */
export function withPath(
  scene: LiveScene,
  agents: readonly string[],
  { text, source, steps, drops, omitted }: OriginDetail,
): LiveScene {
  const agentOf = ({ span, run }: OriginDetail['steps'][number]) => (run ? -1 : span.agent);
  const hops = steps.map(agentOf);
  // The user's words are often recorded above any agent, and then the first agent that got them stands for the origin.
  const isEarlier = steps[0]!.run !== undefined;
  const first = isEarlier || source === 'user' ? hops.find((agent) => agent >= 0) : hops[0];
  const firstTag = isEarlier ? 'from an earlier run' : NODE_TAGS[source];
  const edgeOf = (from: number | undefined, to: number | undefined) =>
    scene.edges.find((edge) => edge.from === from && edge.to === to);

  const flows = new Map<Edge, { flow: Edge['flow']; label: string; told: string }>();
  let before: number | undefined;
  hops.forEach((agent, at) => {
    if (omitted > 0 && at === hops.length / 2) before = undefined;
    if (agent < 0 || agent === before) return;
    // A result goes back along the hand-off that asked for it.
    const [forward, back] = [edgeOf(before, agent), edgeOf(agent, before)];
    if (forward) flows.set(forward, { flow: 'carried', label: text, told: `carried ${text}` });
    else if (back && !flows.has(back)) flows.set(back, { flow: 'carried', label: `↩ ${text}`, told: `${text} came back` });
    before = agent;
  });
  for (const { from, to } of drops) {
    const edge = edgeOf(agents.indexOf(from), agents.indexOf(to));
    if (edge && !flows.has(edge)) flows.set(edge, { flow: 'dropped', label: 'dropped', told: `dropped ${text}` });
  }

  const place = tagPlacer(scene);
  const nodes = scene.nodes.map((node) =>
    node.agent === first
      ? { ...node, isOrigin: !isEarlier, tag: place.atNode(node, firstTag), about: `${node.about}, ${firstTag}` }
      : { ...node, isDimmed: !hops.includes(node.agent) },
  );
  const edges = scene.edges.map((edge): Edge => {
    const { flow, label, told } = flows.get(edge) ?? {};
    // Counts make way for the path's own labels.
    if (!label) return { ...edge, text: undefined, isDimmed: !edge.isChosen };
    const colour = flow === 'carried' ? 'var(--color-trouble)' : 'var(--color-faint)';
    const tag = place.onEdge(edge, label);
    return {
      ...edge,
      text: undefined,
      isDimmed: false,
      about: `${edge.about}, ${told}`,
      width: Math.max(edge.width, 2),
      colour,
      flow,
      tag,
    };
  });
  const tags = [...nodes, ...edges].flatMap(({ tag }) => tag?.box ?? []);
  // Those of the path are drawn last, so that no other line crosses their labels.
  return {
    ...scene,
    nodes,
    edges: edges.toSorted((a, b) => Number(!!a.flow) - Number(!!b.flow)),
    bounds: boundsOf([scene.bounds, ...tags]),
  };
}
