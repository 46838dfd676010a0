// oxlint-disable-next-line import/default
import InlineWorker from '../../engine/worker?worker&inline';

/** The engine's worker, started from a string in this script, so that nothing has to be fetched. */
export const createInlineWorker = (): Worker => new InlineWorker();
