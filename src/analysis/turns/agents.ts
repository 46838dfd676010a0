import { nameKey } from '../../trace/ids';

export type IndexIntoAgents = number;
export const NO_AGENT: IndexIntoAgents = -1;

/** `helm-agent` and `Helm Agent` are one agent; `agent-1-1` and `agent-11` are two. */
const identity = (name: string) =>
  name
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, ' ');

/** The agents of a run. An agent is known by its name, and shown as it was first spelled. */
export class Agents {
  readonly names: string[] = [];
  private readonly bySpelling = new Map<string, IndexIntoAgents>();
  private readonly byIdentity = new Map<string, IndexIntoAgents>();
  private readonly byLooseName = new Map<string, IndexIntoAgents>();

  add(name: string): IndexIntoAgents {
    let agent = this.bySpelling.get(name);
    if (agent !== undefined) return agent;
    agent = this.byIdentity.get(identity(name));
    if (agent === undefined) {
      agent = this.names.push(name.trim()) - 1;
      this.byIdentity.set(identity(name), agent);
      this.alias(name, agent);
    }
    this.bySpelling.set(name, agent);
    return agent;
  }

  /** Makes an agent known by its id too. */
  alias(id: string, agent: IndexIntoAgents): void {
    if (!this.bySpelling.has(id)) this.bySpelling.set(id, agent);
    if (!this.byLooseName.has(nameKey(id))) this.byLooseName.set(nameKey(id), agent);
  }

  /** The agent that another span refers to, by name, by id, or as a tool's name spells it. */
  find(reference: string): IndexIntoAgents {
    return this.byIdentity.get(identity(reference)) ?? this.byLooseName.get(nameKey(reference)) ?? NO_AGENT;
  }
}
