import { useMemo } from 'react';
import type { Scene } from '../../graph/scene';
import { agentColour } from '../kit/Agent';
import { useFindings } from '../run/detections/findings-context';
import { useOrigin } from '../run/origin/use-origin';
import { useRun } from '../state/hooks';
import { useAgentIn, useSelect, useSelection } from '../state/selection';
import { withPath } from './lit-path';
import type { LiveScene } from './scene-parts';

const withFaults = (about: string, faults: readonly string[] | undefined) =>
  faults ? `${about}, ${faults.join(', ').toLowerCase()}` : about;

const TROUBLE = 'var(--color-trouble)';

const lit = (edge: LiveScene['edges'][number]): typeof edge =>
  edge.colour === TROUBLE
    ? { ...edge, isDimmed: false, halo: 'trouble' }
    : { ...edge, isDimmed: false, colour: agentColour(edge.from) };

/** A run's scene, marked with the reader's selection, with what went wrong, and with the path of a traced text. */
export function useLiveScene(scene: Scene | undefined): LiveScene | undefined {
  const { summary, snapshot } = useRun();
  const [select, findings] = [useSelect(), useFindings()];
  const { origin } = useOrigin();
  const [agent, chosenFrom, chosenTo] = [useAgentIn('agent'), useAgentIn('from'), useAgentIn('to')];
  const [spanAgent, spanFrom] = [
    useSelection((row) => snapshot.agent[row] ?? -1),
    useSelection((row) => snapshot.from[row] ?? -1),
  ];
  const marked = useMemo(() => {
    if (!scene) return undefined;
    const nodes = scene.nodes.map((node): LiveScene['nodes'][number] => {
      const faults = findings?.agents.get(node.name);
      const isHandled = findings?.handled.agents.has(node.name);
      const isChosen = node.agent === agent;
      return {
        ...node,
        about: withFaults(isHandled ? `${node.about}, handled` : node.about, faults),
        mark: faults ? 'trouble' : isHandled ? undefined : node.mark,
        isChosen,
        choose: () => select.agent(isChosen ? undefined : node.agent),
      };
    });
    const edges = scene.edges.map((edge): LiveScene['edges'][number] => {
      const { from, to } = edge;
      const faults = findings?.edges.get(summary.agents[from]!)?.get(summary.agents[to]!);
      const isChosen = from === chosenFrom && to === chosenTo;
      const plain = {
        ...edge,
        about: withFaults(edge.about, faults),
        text: faults ? `! ${edge.text}` : edge.text,
        colour: faults ? TROUBLE : 'var(--color-faint)',
        isDimmed: agent >= 0 || chosenFrom >= 0,
        isChosen,
        choose: () => select.edge(from, to),
      };
      return isChosen || from === agent || to === agent ? lit(plain) : plain;
    });
    return origin ? withPath({ ...scene, nodes, edges }, summary.agents, origin) : { ...scene, nodes, edges };
  }, [scene, summary.agents, select, findings, origin, agent, chosenFrom, chosenTo]);
  // A step from span to span keeps all other nodes and edges the same objects, so that they are not drawn again.
  return useMemo(
    () =>
      marked && {
        ...marked,
        nodes: marked.nodes.map((node) => (node.agent === spanAgent ? { ...node, isLit: true } : node)),
        edges: marked.edges.map((edge) => (edge.from === spanFrom && edge.to === spanAgent && !edge.flow ? lit(edge) : edge)),
      },
    [marked, spanAgent, spanFrom],
  );
}
