import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { analysisOf } from '../testing/open-trace';
import { graph } from './graph';
import { overlap } from './shapes';
import { tagPlacer } from './tags';

test.each(['refund-desk.json', 'langgraph-wrong-number.json', 'adk-transfer-pingpong.json', 'strands-graph-parallel.json'])(
  'in %s, any node and every edge get a tag that covers no node, name or other tag',
  async (name) => {
    const scene = await graph(await analysisOf(readFileSync(`public/samples/${name}`)));
    for (const node of scene.nodes) {
      const place = tagPlacer(scene);
      const tags = [
        place.atNode(node, 'origin: tool'),
        ...scene.edges.map((edge) => place.onEdge(edge, 'a phrase that is far too long for an edge')),
      ];
      expect(tags).not.toContain(undefined);
      const boxes = [...tags, ...scene.nodes].map(({ box }) => box).concat(scene.nodes.map(({ labelBox }) => labelBox));
      expect(tags.filter(({ box }) => boxes.some((other) => other !== box && overlap(box, other)))).toEqual([]);
    }
  },
);
