import { useMutation } from '@tanstack/react-query';
import { STORE_ID } from '../../sources/connection';
import type { ListedRun } from '../../sources/source';
import { deleteStoredRun } from '../../sources/store';
import { excerpt } from '../../trace/wording';
import { FailureNote } from '../app/FailureNote';
import { Dialog } from '../kit/Dialog';
import { useHost } from '../state/hooks';
import { sourceKey } from './use-store-changes';

export function DeleteRunDialog({ run, close }: { run: ListedRun; close: () => void }) {
  const { base, queries } = useHost();
  const { mutate, error, isPending } = useMutation({
    async mutationFn() {
      await deleteStoredRun(base, run.id);
      await queries.invalidateQueries({ queryKey: sourceKey(STORE_ID) });
    },
    onSuccess: close,
  });
  return (
    <Dialog title="Delete this run?" close={close}>
      <div className="space-y-4">
        <p className="wrap-anywhere">
          “{excerpt(run.name)}” will be removed from the store, with all its spans and your notes on it. This cannot be undone.
        </p>
        {error && <FailureNote error={error} />}
        <div className="flex justify-end gap-2">
          <button className="control" onClick={close}>
            Cancel
          </button>
          <button className="control text-error!" disabled={isPending} onClick={() => mutate()}>
            Delete
          </button>
        </div>
      </div>
    </Dialog>
  );
}
