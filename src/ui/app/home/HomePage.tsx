import { TopBar } from '../TopBar';
import { Badge } from '../../kit/Badge';
import { ViewLink } from '../../kit/links';
import { LatestRuns } from './LatestRuns';
import { OpenForm } from './OpenForm';
import { SAMPLES } from './samples';
import { ServedFiles } from './ServedFiles';

export default function HomePage() {
  return (
    <>
      <TopBar />
      <main className="flex-1 overflow-y-auto">
        <div className="mx-auto max-w-3xl space-y-9 px-4 py-12">
          <div className="space-y-2">
            <h1 className="text-[26px] leading-8 font-semibold tracking-tight">See what your agents handed each other</h1>
            <p className="text-[15px] text-muted">
              Open a trace to read who took part, what each agent was given, and what the merge dropped.
            </p>
          </div>
          <OpenForm />
          <ServedFiles />
          <LatestRuns />
          <section className="space-y-3">
            <div className="flex flex-wrap items-baseline justify-between gap-x-4">
              <h2 className="eyebrow">Samples</h2>
              <p className="text-xs text-muted">The model replies in these samples were scripted.</p>
            </div>
            <div className="grid gap-3 sm:grid-cols-2">
              {SAMPLES.map(({ file, title, about, madeWith, origin }) => (
                <ViewLink
                  key={file}
                  to={{ url: `samples/${file}`, origin }}
                  className="space-y-1 rounded-lg border p-3.5 nth-[-n+2]:border-accent-line nth-[-n+2]:bg-accent-wash hover:border-accent"
                >
                  <span className="flex items-center justify-between gap-2">
                    <span className="shrink-0 font-semibold">{title}</span>
                    <Badge>{madeWith}</Badge>
                  </span>
                  <span className="block text-muted">{about}</span>
                </ViewLink>
              ))}
            </div>
          </section>
        </div>
      </main>
    </>
  );
}
