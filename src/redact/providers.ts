import { creator as onePassword } from '@secretlint/secretlint-rule-1password';
import { creator as databricks } from '@secretlint/secretlint-rule-databricks';
import { creator as docker } from '@secretlint/secretlint-rule-docker';
import { creator as figma } from '@secretlint/secretlint-rule-figma';
import { creator as gitlab } from '@secretlint/secretlint-rule-gitlab';
import { creator as grafana } from '@secretlint/secretlint-rule-grafana';
import { creator as vault } from '@secretlint/secretlint-rule-hashicorp-vault';
import { creator as linear } from '@secretlint/secretlint-rule-linear';
import { creator as npm } from '@secretlint/secretlint-rule-npm';
import { creator as sendgrid } from '@secretlint/secretlint-rule-sendgrid';
import { creator as shopify } from '@secretlint/secretlint-rule-shopify';
import { creator as slack } from '@secretlint/secretlint-rule-slack';
import { CREDENTIALS } from './credentials';
import { isRandom } from './randomness';
import type { Reader, Scan } from './scan';

/** Secretlint's rules, each with how its keys start. Only a word that starts so is shown to the rule, which keeps the scan cheap. */
const MAINTAINED = [
  ['ops_', onePassword],
  ['dapi', databricks],
  ['dckr_', docker],
  ['figd_', figma],
  ['glpat-', gitlab],
  ['gl(?:sa|c)_', grafana],
  ['hv[sbr]\\.', vault],
  ['lin_api_', linear],
  ['npm_', npm],
  ['SG\\.', sendgrid],
  ['shp[a-z]{2}_', shopify],
  ['x(?:ox[abopr]|app)-', slack],
] as const;

const WORD_START = new RegExp(CREDENTIALS.keyStart, 'y');
const WORD = /[\w.+/=-]{1,1400}/y;
const EXAMPLE_KEY = new RegExp(CREDENTIALS.exampleKey);
const LONG_RUN = new RegExp(CREDENTIALS.longRun);
const isKeyLike = (key: string) => !EXAMPLE_KEY.test(key) && (isRandom(key) || LONG_RUN.test(key));

function maintained([cue, creator]: (typeof MAINTAINED)[number]): Reader {
  type Rule = ReturnType<typeof creator.create>;
  let ranges: (readonly number[])[] = [];
  let rule: Rule | undefined;
  // Secretlint's own runner is asynchronous and needs Node. These rules are neither, and use no more of their context than this.
  const context = { createTranslator: () => () => '', report: ({ range }: { range: readonly number[] }) => ranges.push(range) };
  return {
    cue,
    read(scan, start) {
      if (!scan.match(WORD_START, start)) return;
      const content = scan.match(WORD, start)![0];
      ranges = [];
      rule ??= creator.create(context as unknown as Parameters<typeof creator.create>[0], {});
      void rule.file?.({ content, filePath: 'trace' } as Parameters<NonNullable<Rule['file']>>[0]);
      for (const [from = 0, to = 0] of ranges) {
        // Some rules stop at a hyphen inside the key.
        const end = to + /^[\w-]*/.exec(content.slice(to))![0].length;
        if (isKeyLike(content.slice(from, end))) scan.add(start + from, start + end, 'API key');
      }
      if (content.length > 256) scan.readTo = start + content.length - 128;
    },
  };
}

function own({ prefix: cue, rest }: { prefix: string; rest: string }): Reader {
  const pattern = new RegExp(rest, 'y');
  return {
    cue,
    read(scan: Scan, start, cueEnd) {
      const end = scan.match(WORD_START, start) ? scan.skip(pattern, cueEnd) : undefined;
      if (end === undefined) return;
      if (isKeyLike(scan.text.slice(cueEnd, Math.min(end, start + 200)))) scan.add(start, end, 'API key');
      scan.readTo = end;
    },
  };
}

/** Keys that a provider's prefix gives away. */
export const PROVIDERS: Reader[] = [...MAINTAINED.map(maintained), ...CREDENTIALS.providerKeys.map(own)];
