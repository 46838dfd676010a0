import { useQuery } from '@tanstack/react-query';
import { ALL_FILES, servedFiles } from '../../sources/served-files';
import { Section } from '../kit/Fields';
import { Paged } from '../kit/Paged';
import { ViewLink } from '../kit/ViewLink';
import { useHost } from '../state/hooks';

/** What `hopscope` was started with. */
export function ServedFiles() {
  const { base, hasServer } = useHost();
  const { data } = useQuery({
    queryKey: ['served files'],
    queryFn: ({ signal }) => servedFiles(base).list({}, signal),
    enabled: hasServer,
  });
  if (!data?.runs.length) return null;
  const all = data.runs.length > 1 && (
    <ViewLink to={{ files: ALL_FILES }} className="link">
      Open all together
    </ViewLink>
  );
  return (
    <Section title="From the command line" aside={all}>
      <div>
        <Paged items={data.runs} size={8}>
          {({ id, name }) => (
            <ViewLink key={id} to={{ url: id }} className="link block truncate py-0.5 font-mono text-xs">
              {name}
            </ViewLink>
          )}
        </Paged>
      </div>
    </Section>
  );
}
