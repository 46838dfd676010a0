import { expose, transfer } from 'comlink';
import { Engine } from './engine';

/** Typed arrays at the top of an answer are made for that answer alone, so they are moved instead of copied. */
const buffersOf = (answer: unknown) =>
  Object.values(answer ?? {}).flatMap((value) => (ArrayBuffer.isView(value) ? [value.buffer as ArrayBuffer] : []));

class WorkerEngine extends Engine {
  override ask: Engine['ask'] = async (...request) => {
    const answer = await super.ask(...request);
    return typeof answer === 'object' && answer !== null ? transfer(answer, buffersOf(answer)) : answer;
  };
}

expose(new WorkerEngine());
