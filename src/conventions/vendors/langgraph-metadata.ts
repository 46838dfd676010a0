import { textOf } from '../../json/text';
import { asObject, asText, isText, type Json } from '../../json/value';
import { perLayout, type Attributes } from '../../trace/attributes';
import type { Span } from '../../trace/span';
import { triggerChannels } from '../../trace/structure/payload-facts';
import { unquoted } from '../messages/messages';

/** Keys under which instrumentations keep a LangChain run's metadata: as one JSON value, or one attribute per entry. */
export const METADATA_KEYS = /^(?:metadata|langfuse\.observation\.metadata)$|\.(?:langgraph_node|ls_integration)$/;

const placeIn = perLayout((keys) => {
  // Langfuse copies the first run's metadata onto every span, as the trace's.
  const flat = keys.find((key) => /(?<!^langfuse\.trace\.metadata)\.(?:langgraph_node|ls_integration)$/.test(key));
  return flat ? { prefix: flat.slice(0, flat.lastIndexOf('.') + 1) } : { whole: keys.find((key) => METADATA_KEYS.test(key)) };
});

/** Reads one entry of a run's metadata. JSON text is searched, which costs far less than parsing it. */
function entry(name: string): (attributes: Attributes) => Json | undefined {
  const pattern = new RegExp(`"${name}":\\s*(?:"([^"\\\\]*)"|(-?\\d+|\\[[^\\]]*\\])|("))`);
  return (attributes) => {
    const { prefix, whole } = placeIn(attributes);
    if (prefix) return attributes.get(prefix + name);
    const metadata = whole === undefined ? undefined : attributes.get(whole);
    if (!isText(metadata)) return asObject(metadata)[name];
    const [, text, other, hasEscapes] = pattern.exec(textOf(metadata)) ?? [];
    return hasEscapes ? asObject(attributes.json(whole!))[name] : (text ?? other);
  };
}

function textEntry(name: string): (attributes: Attributes) => string | undefined {
  const read = entry(name);
  return (attributes) => unquoted(asText(read(attributes)));
}

export const nodeName = textEntry('langgraph_node');
export const stepOf = textEntry('langgraph_step');
/** Equal for a node's span and everything that the node's own code runs. */
const taskId = textEntry('langgraph_checkpoint_ns');
export const provider = textEntry('ls_provider');
export const modelName = textEntry('ls_model_name');
export const threadId = textEntry('thread_id');
const triggers = entry('langgraph_triggers');

/** The node whose run this span is. What a node's own code runs inherits its metadata, and is no run of it. */
export function nodeRunBy({ attributes, name: spanName }: Span, parent: Span | undefined): string | undefined {
  const name = nodeName(attributes);
  if (!name || !spanName.includes(name)) return undefined;
  return parent && nodeName(parent.attributes) === name && taskId(parent.attributes) === taskId(attributes) ? undefined : name;
}

/** The nodes that a node's triggers name as its cause: `a`, `branch:a:router:b` or `join:a+b:c`. */
export function triggerSources(attributes: Attributes): string[] {
  return triggerChannels(triggers(attributes)).flatMap((channel) => {
    const [kind, source] = channel.split(':');
    if (kind === 'join') return source?.split('+') ?? [];
    return kind === 'branch' && source !== 'to' ? [source ?? ''] : source === undefined ? [channel] : [];
  });
}
