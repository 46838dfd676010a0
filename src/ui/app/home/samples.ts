/** Each file lies under public/samples/. `origin` is a text that is traced when it opens. */
export const SAMPLES = [
  {
    file: 'refund-desk.json',
    title: 'A refund decision',
    about: 'Workers in parallel, then a merge with a conflict and an exclusion.',
    madeWith: 'Full run record',
  },
  {
    file: 'langgraph-wrong-number.json',
    title: 'A wrong answer',
    about: 'A memo says to buy a company. Follow its debt figure back to the step that changed it.',
    madeWith: 'LangGraph, OpenInference',
    origin: '1.84M',
  },
  {
    file: 'vercel-ai-parallel.json',
    title: 'A code review',
    about: 'An orchestrator calls three reviewers as tools.',
    madeWith: 'Vercel AI SDK',
  },
  {
    file: 'openai-agents-triage.json',
    title: 'Airline support',
    about: 'Three runs in one file, each transferred from triage to a specialist.',
    madeWith: 'OpenAI Agents, OpenInference',
  },
  {
    file: 'a2a-two-process.jsonl',
    title: 'Ordering from a supplier',
    about: 'A buyer calls an agent in another process.',
    madeWith: 'A2A',
  },
  {
    file: 'vercel-ai-truncated.json',
    title: 'Release notes, cut short',
    about: 'A reply hits its token limit and is passed on as if whole.',
    madeWith: 'Vercel AI SDK',
  },
  {
    file: 'langgraph-langfuse-send-fanout.json',
    title: 'Choosing a database',
    about: 'A planner sends three tasks to one worker, and a fourth node joins them.',
    madeWith: 'LangGraph, Langfuse',
  },
  {
    file: 'strands-graph-parallel.json',
    title: 'A loan application',
    about: 'Three checks run side by side, and an underwriter waits for all of them.',
    madeWith: 'Strands Agents',
  },
  {
    file: 'adk-transfer-pingpong.json',
    title: 'A ticket nobody owns',
    about: 'Two agents transfer a ticket back and forth until the limit stops them.',
    madeWith: 'Google ADK',
  },
  {
    file: 'vercel-ai-legacy-tool-retry.json',
    title: 'A stock check that fails',
    about: 'A sub-agent repeats a failing tool call three times, then gives up.',
    madeWith: 'Vercel AI SDK',
  },
];
