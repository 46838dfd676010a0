import { ArrowLeft, ChevronLeft, ChevronRight } from 'lucide-react';
import { IconButton } from '../../kit/controls';
import { useHost, useView } from '../../state/hooks';
import { useGoToStep } from './Steps';
import { keepFocus, useOrigin } from './use-origin';

/** Stays above the selected span while a text is traced, and leads back to the path or along it. */
export function PathBar() {
  const { view, portalRoot } = useHost();
  const { text, origin } = useOrigin();
  const goTo = useGoToStep();
  const key = useView('span');
  if (!text || !origin) return null;
  const steps = origin.steps.filter(({ span }, at, all) => all.findIndex((other) => other.span.key === span.key) === at);
  const at = steps.findIndex(({ span, run }) => span.key === key && !run);
  const stepButton = (label: string, icon: typeof ChevronLeft, step = steps[-1]) => (
    <IconButton icon={icon} label={label} disabled={!step} onClick={() => goTo(step!)} />
  );
  return (
    <nav
      aria-label="Traced path"
      className="sticky top-0 z-10 flex h-10 items-center gap-1.5 border-b bg-sunken pr-3 pl-4 select-none"
    >
      <button
        className="link mr-auto flex min-w-0 items-center gap-1.5"
        onClick={() => (view.visit({ tab: 'origin' }), keepFocus(portalRoot))}
      >
        <ArrowLeft aria-hidden className="size-3.5 shrink-0" />
        <span className="truncate">
          Origin of <b className="font-semibold">{text}</b>
        </span>
      </button>
      {at >= 0 && steps.length > 1 && (
        <>
          <span className="text-xs whitespace-nowrap text-muted tabular-nums">
            step {at + 1} of {steps.length}
          </span>
          {stepButton('Previous step of the path', ChevronLeft, steps[at - 1])}
          {stepButton('Next step of the path', ChevronRight, steps[at + 1])}
        </>
      )}
    </nav>
  );
}
