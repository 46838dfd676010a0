import { useHome } from '../embed/home';
import { ViewLink } from '../kit/ViewLink';
import { useHost, useRun, useView } from '../state/hooks';
import { inputOf } from '../state/session-query';
import { sideText } from './sides';

/** Starts a comparison with the run on show. The selected span goes along, in case it is two spans that are wanted. */
export function CompareButton() {
  const { view } = useHost();
  const a = sideText({ ...inputOf(view.get()), run: useRun().summary.id });
  const [span, prices] = [useView('span'), useView('prices')];
  if (useHome() !== 'app') return null;
  return (
    <ViewLink to={{ page: 'compare', a, span, prices }} className="control">
      Compare
    </ViewLink>
  );
}
