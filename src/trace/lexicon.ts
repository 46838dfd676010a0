// The words that add evidence to what a run's structure shows. A word that is not here means "cannot tell", never "no".

/** `getOrderDetails` and `get_order_details` as `get order details`. */
export const spaced = (name: string): string =>
  name
    .replace(/(?<=[a-z\d])(?=[A-Z])/g, ' ')
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()
    .toLowerCase();

const setOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

export type Effect = 'reads' | 'writes' | 'waits';

/** By effect: plain verbs, and verbs that may as well name what a tool works on, as in `get_post` and `create_list`. */
const VERBS: [Effect, plain: ReadonlySet<string>, alsoNouns: ReadonlySet<string>][] = [
  [
    'reads',
    setOf(`get read find fetch look lookup retrieve obtain load show describe inspect examine grep glob ls cat browse locate
      seek enumerate think calculate compute verify validate`),
    setOf('list search query check view scan count'),
  ],
  [
    'writes',
    setOf(`write save persist put edit create make insert add append delete remove erase send submit publish cancel modify
      amend alter reserve pay reimburse notify apply assign approve close move rename replace register deploy`),
    setOf('store post set update patch upload commit book issue refund charge transfer change record dispatch schedule push'),
  ],
  ['waits', setOf('wait sleep'), setOf('pause delay')],
];

/** What a tool's name says that it does. No convention records this. */
export function effectOf(tool: string): Effect | undefined {
  const words = spaced(tool).split(' ');
  const among = (column: 1 | 2) => VERBS.filter((row) => words.some((word) => row[column].has(word))).map(([effect]) => effect);
  const [plain, others] = [among(1), among(2)];
  if (words.some((word) => /^(?:and|or|then)$/.test(word)) && [...plain, ...others].includes('writes')) return 'writes';
  const effects = plain.length > 0 ? plain : others;
  return effects.length === 1 ? effects[0] : undefined;
}

const isVerb = (word: string) => VERBS.some(([, plain]) => plain.has(word)) || VERBS[0]![2].has(word);

/** A tool's name without its verb, of which there are many for one meaning. */
export const subjectOf = (tool: string): string =>
  spaced(tool)
    .split(' ')
    .filter((word) => !isVerb(word))
    .join(' ');

export const FILLERS = setOf(
  `a about actually after again all already also am an and any are as at back be because been before but by can cannot could did do does
  first for from get had has have he her here his how i if in into is it its just let me must my need needs no not now of on once
  only or our over please really shall she should so still than thank thanks that the their them then there these they this to until up
  us was we were what when which while who will with without would yet you your d ll m re s t ve don won`,
);

/** In other languages a small word is known by its length. These are the common ones that are long. */
export const LONG_FILLERS = setOf(
  `allerdings bereits brauche brauchen deshalb natürlich nochmals trotzdem unserem unseren unserer weiterhin wirklich zunächst
  toujours d’abord pouvons pourrons devons devriez veuillez seulement malheureusement maintenant pourtant cependant
  nosotros vosotros ustedes podemos primero todavía necesito necesitamos también mientras entonces vuestra vuestro nuestra nuestro
  possiamo dobbiamo purtroppo soltanto primeiro precisamos infelizmente enquanto alstublieft voordat
  пожалуйста сначала сожалению`,
);

const ENGLISH = /\b(?:the|is|are|and|has|have|your?|with|this|that|not|it|for|been|will)\b/gi;

/** Whether the English words of this file can be expected in a text. */
export const isEnglish = (text: string): boolean => (text.match(ENGLISH)?.length ?? 0) * 25 >= text.split(/\s+/).length;

/** "Error", as other languages begin a message with it. */
export const ERROR_LABELS =
  'fehler|erreur|errore|erro|fout|fel|feil|fejl|virhe|błąd|chyba|hiba|hata|ошибка|помилка|错误|錯誤|エラー|오류';

const FAILURE =
  /\b(?:errors?|fail\w*|unable|unavailable|unreachable|unsuccessful\w*|could(?: not|n.t)|can(?:not|.t| not)|(?:was|were|did|is|does)(?: not|n.t)|not (?:able|available|found|possible)|sorry|apolog\w+|unfortunately|time[d ]*out|problems?|(?:an?|some|the|technical|having) issues?|trouble|denied|declined|refused|rejected|outage|offline|(?:is|was|are|were|went|be) down|try again|g[ai]ve up|no (?:data|results?|access|response|luck))\b|\w(?:Error|Exception)\b/i;
const ALL_IS_WELL = /\b(?:no|without(?: any)?) (?:errors?|problems?|trouble|failures?)\b/gi;

export const speaksOfFailure = (text: string): boolean => FAILURE.test(text.replace(ALL_IS_WELL, ''));
export const NEGATION = /\b(?:no|not|none|nothing|never|neither|without|missing|unknown|lacks?)\b|n['’]t\b/i;

const OUTAGE =
  /time[d ]*out|unavailable|overloaded|rate.?limit|too many requests|bad gateway|server error|connection|ECONN|network|temporar|try again/i;
/** A number is a status code only where it is labelled as one or stands alone. It may be an amount. */
const OUTAGE_CODE =
  /(?:\b(?:http(?:\/[\d.]+)?|status|code|error|returned|responded with)[\W_]{0,4}|^\W*|\()(?:429|5\d\d)(?![.,]?\d)\s*(?:$|[^\w\s]|from\b|for\b)|\bhttp\W{0,3}(?:429|5\d\d)\b/i;

/** The fault lay with the service, so the same call might have worked a moment later. */
export const isOutage = (error: string): boolean => OUTAGE.test(error) || OUTAGE_CODE.test(error);
export const NOT_FOUND = /not found|no such|does(?: not|n't) exist|\b404\b|NotFound|ENOENT|no (?:results?|match)/i;
export const CANCELLED =
  /\b(?:Cancell?ed(?:Error|Exception)?|\w+CancelledByUser|AbortError|GeneratorExit|KeyboardInterrupt)\b|operation was aborted/i;
/** The classes of exception by which a workflow says that it is over. */
export const FINISHING_CLASSES = '(?:Workflow|Flow|Run|Agent|Task)(?:Done|Finish(?:ed)?|Completed?)';

/** Names for whoever takes over when no agent does. */
export const PERSON = /\b(?:human|user|person|operator|customer|live agent|end)s?\b/;

/** Keys, as `spaced` gives them, that say who is to get a brief, why, or what to call it. They are not part of it. */
export const ABOUT_BRIEF =
  /\b(?:agent|subagent|worker|coworker|next|goto|handoff|speaker|reasoning|rationale|thoughts?|thinking|analysis|explanation|justification|confidence)$|^(?:(?:task|next|step|message|agent|subagent|worker|handoff|routing|delegation|short) )?(?:name|plan|role|route|reason|description|title|summary|label|type|kind|action|tool|status)$/;
/** Keys of flags by which a sender steers its own loop. */
export const STEERING_FLAG =
  /\b(?:done|final|finish(?:ed)?|completed?|satisfied|continue|terminate|stop|ready|success|delegate|handoff|escalate|clarification|progress|loop)\b/;
/** Keys that may name the receiver, and may as well name a place or a customer. */
export const ADDRESS = /\b(?:assignee|recipient|target|to|from|route|destination)$/;
/** Arguments that a delegating tool may use itself, without telling the worker. */
export const SETTING =
  /^(?:max|min|num|top)\b|\b(?:id|ids|model|mode|limit|timeout|depth|temperature|priority|effort|isolation|background|session|thread|state|config|runtime)$/;

/** What stands in for a value that was kept out of a trace. */
export const MASK =
  /^(?:[*•█x#]{3,}|\.{3}|…|[[<(_*]+ ?(?:\w+ )?(?:redacted|masked|hidden|omitted|filtered|removed|scrubbed)\b[^\]>)]{0,60}[\]>)_*]*|redacted|masked)$/i;

/** Names, as `spaced` gives them, of a field that holds the answer and of a tool through which it is given. */
export const ANSWER_FIELD = /^(?:final )?(?:answer|output|result|response|reply|report|raw|text|content)$/;
export const ANSWER_TOOL = /\b(?:final|structured) (?:answer|output|result|response)\b|^(?:submit answer|respond|finish)$/;
/** Names of a field that only judges an answer, and of those that may stand beside it in a verdict. */
export const VERDICT_FIELD = /\b(?:critique|reviews?|feedback|evaluation|grade|score|reflection|next|route)\b/;
export const BESIDE_VERDICT = /^(?:verdict|pass|reason)/;
/** The word with which a group chat is ended. */
export const SIGN_OFF = /^\W*TERMINATE\W*$/;
