import { useState } from 'react';
import { deferred } from '../kit/deferred';
import { Guarded } from '../kit/Guarded';
import { useShortcuts } from '../kit/use-shortcuts';

const KeySheet = deferred(() => import('./KeySheet'));

export function HelpButton() {
  const [isOpen, setOpen] = useState(false);
  useShortcuts({ '?': () => setOpen(true) });
  const close = () => setOpen(false);
  return (
    <>
      <button
        className="control w-7 justify-center"
        aria-label="Keyboard shortcuts"
        title="Keyboard shortcuts"
        onClick={() => setOpen(true)}
      >
        ?
      </button>
      {isOpen && (
        <Guarded name="list of keys" close={close}>
          <KeySheet close={close} fallback={false} />
        </Guarded>
      )}
    </>
  );
}
