import { Fragment } from 'react';
import { Badge } from '../../kit/Badge';
import { HowToRecord } from '../../kit/Disclosure';
import { Code } from '../../kit/Empty';
import { useAnswer } from '../../state/hooks';

const CELL = 'px-4 py-2 text-left align-top';

/** What the trace does not record, what that leaves open, and how to record it. */
export default function AuditTab() {
  const { data: entries } = useAnswer('audit');
  if (!entries) return <div aria-busy className="h-full" />;
  const lacking = entries.filter(({ status }) => status !== 'recorded');
  const recorded = entries.filter(({ status }) => status === 'recorded');
  return (
    <>
      <p className="px-4 py-2.5">
        <span className="font-medium">
          This trace records {recorded.length} of the {entries.length} fields that apply to it
        </span>
        <span className="text-muted">
          {recorded.length > 0 && `: ${recorded.map(({ field }) => field.toLowerCase()).join('; ')}`}.
        </span>
      </p>
      {lacking.length > 0 && (
        <table aria-label="Fields that the trace lacks" className="w-full border-t">
          <thead className="text-xs text-muted">
            <tr>
              {['Lacks', 'So it cannot say', 'Remedy'].map((title) => (
                <th key={title} className={`${CELL} font-normal`}>
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {lacking.map(({ field, status, question, attributes, on }) => (
              <tr key={field} className="border-t">
                <th scope="row" className={`${CELL} w-1/5 font-medium`}>
                  {field} {status === 'partial' && <Badge>on some spans</Badge>}
                </th>
                <td className={`${CELL} w-1/3`}>{question}</td>
                <td className={CELL}>
                  <HowToRecord>
                    Set{' '}
                    {attributes.map((attribute) => (
                      <Fragment key={attribute}>
                        <Code>{attribute}</Code>{' '}
                      </Fragment>
                    ))}
                    on {on}.
                  </HowToRecord>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </>
  );
}
