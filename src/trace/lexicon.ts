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
      seek track enumerate think calculate compute verify validate
      lesen holen suchen abrufen abfragen anzeigen lire chercher rechercher obtenir consulter afficher leer buscar obtener consultar`),
    setOf('list search query check view scan count'),
  ],
  [
    'writes',
    setOf(`write save persist put edit create make insert add append delete remove erase send submit publish cancel modify
      amend alter reserve pay reimburse notify apply assign approve close move rename replace register deploy
      terminate revoke enable disable activate deactivate suspend renew extend upgrade downgrade reset restart reschedule rebook
      subscribe unsubscribe enrol enroll invite withdraw unlock ship merge archive
      speichern senden buchen stornieren kuendigen kündigen loeschen löschen erstellen anlegen aendern ändern erstatten
      enregistrer envoyer reserver annuler resilier supprimer creer modifier rembourser
      guardar enviar reservar cancelar eliminar borrar crear actualizar reembolsar pagar`),
    setOf(
      'store post set update patch upload commit book issue refund charge transfer change record dispatch schedule push place grant',
    ),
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

/** Whether a name that has no known verb ends like a report's, as `order_status` does. */
export const namesReport = (tool: string): boolean =>
  !effectOf(tool) && /\b(?:status|state|details?|info(?:rmation)?|overview|history|summary|balance)$/.test(spaced(tool));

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

const ENGLISH = setOf('the and have you your with this that not it');
/** Each of these is a common word of another language too, so one of them alone shows nothing. */
const ALSO_ENGLISH = setOf('is are has for been will');
/** The least share of small words in English prose, and the length from which a sentence is sure to have one. */
const [FILLER_SHARE, SENTENCE_WORDS] = [0.2, 5];

const wordsOf = (text: string) => text.toLowerCase().match(/\p{L}+/gu) ?? [];

/** Whether the English words of this file can be expected in a text. */
export function isEnglish(text: string): boolean {
  const words = wordsOf(text);
  const found = words.filter((word) => ENGLISH.has(word) || ALSO_ENGLISH.has(word));
  return found.length * 25 >= words.length && (new Set(found).size > 1 || ENGLISH.has(found[0]!));
}

/** Whether no sentence of a text may be in another language, so that what these words do not find is not there. */
export const isAllEnglish = (text: string): boolean =>
  isEnglish(text) &&
  !/[^\P{L}\p{sc=Latin}]/u.test(text) &&
  text
    .split(/[.!?]\s|\n/)
    .map(wordsOf)
    .every(
      (words) => words.length < SENTENCE_WORDS || words.filter((word) => FILLERS.has(word)).length > FILLER_SHARE * words.length,
    );

/** "Error", as other languages begin a message with it. */
export const ERROR_LABELS =
  'fehler|erreur|errore|erro|fout|fel|feil|fejl|virhe|błąd|chyba|hiba|hata|ошибка|помилка|错误|錯誤|エラー|오류';

/** "None", as those languages follow the label when all is well. */
export const NONE_LABELS = '(?:kein|aucun|nessun|nenhum|ningun|geen|ingen)[a-z]*|brak|yok|нет|无|なし|없음';

/** "Code" and "status", as other languages put them before an HTTP status. */
export const CODE_LABELS =
  'code|código|codice|kod|statut|estado|fehlercode|код(?: ответа| ошибки)?|状态码|错误码|ステータス(?:コード)?';

/** How other languages say that a service did not answer, answered with a code, or should be tried later. */
export const SERVICE_TROUBLE = new RegExp(
  [
    'nicht (?:erreichbar|verfügbar)|antwortete?|meldete?|fehlgeschlagen|später|zeitüberschreitung',
    'indisponib|indisponív|no disponible|non disponibile|échec|échoué|répond|respondió|respondeu|risposto|no se pudo|falh[ao]',
    'plus tard|más tarde|più tardi|mais tarde|niet (?:beschikbaar|bereikbaar)|antwoordt|niedostępn|nie odpowiada|tekrar dene',
    'недоступ|не отвечает|вернул|不可用|无法|失败|失敗|返回|返し|できません',
  ].join('|'),
  'iu',
);

/** A text that asks about a code, or says what it means, reports no failure. */
export const EXPLAINS = /[?？]|bedeutet|signifie|significa|betekent|oznacza|означает|意味|表示/iu;

const FAILURE =
  /\b(?:errors?|fail\w*|unable|unavailable|unreachable|unsuccessful\w*|could(?: not|n.t)|can(?:not|.t| not)|(?:was|were|did|is|does)(?: not|n.t)|not (?:able|available|found|possible)|sorry|apolog\w+|unfortunately|time[d ]*out|problems?|(?:an?|some|the|technical|having) issues?|trouble|denied|declined|refused|rejected|outage|offline|(?:is|was|are|were|went|be) down|try again|g[ai]ve up|no (?:data|results?|access|response|luck))\b|\w(?:Error|Exception)\b/i;
const ALL_IS_WELL = /\b(?:no|without(?: any)?) (?:errors?|problems?|trouble|failures?)\b/gi;

export const speaksOfFailure = (text: string): boolean => FAILURE.test(text.replace(ALL_IS_WELL, ''));

const RESERVATION =
  /\b(?:no|not|none|nothing|never|neither|without|missing|unknown|lacks?|but|however|although|instead|already|wrong|pending|yet|later|yourself|manually|may|might|estimated?|retry|again|hold|colleague|system|server|gateway|api|tool|database)\b|n['’]t\b/;
/** Whether a text denies or qualifies anything, or speaks of the machinery, which may be how it owns up to a failure. */
export const hasReservation = (text: string): boolean =>
  RESERVATION.test(
    text
      .replace(ALL_IS_WELL, '')
      .replace(/\bMay\b/g, '')
      .toLowerCase(),
  );
/** How an answer says that what was asked for has been done. */
export const CLAIMS_SUCCESS =
  /\b(?:(?:has|have)(?: now)? been|(?:is|are|was|were)(?: now)?|I(?: have|.ve)?) (?:issued|booked|reserved|confirmed|sent|created|updated|cancell?ed|refunded|paid|saved|scheduled|placed|processed|submitted|deleted|approved|completed?|ready)\b|\b(?:all set|done|successfully|on (?:its|the) way)\b/i;
/** How a prompt asks for the rest of a reply that was cut off. */
export const ASKS_TO_CONTINUE = /\b(?:continue|go on|carry on|resume|left off|cut off|truncated|shorter|finish)\b/i;
/** How a text ends when the name of a thing comes next. */
export const BEFORE_NOUN = /(?::|\b(?:the|for|from|of|about)) $/i;
/** A number that only counts the rounds of a loop. */
export const ROUND_COUNTER = /\b(?:attempt|retry|round) #?\d+/gi;

const OUTAGE =
  /time[d ]*out|unavailable|overloaded|rate.?limit|too many requests|bad gateway|server error|connection|ECONN|network|temporar|try again/i;
/** A number is a status code only where it is labelled as one or stands alone. It may be an amount. */
const OUTAGE_CODE =
  /(?:\b(?:http(?:\/[\d.]+)?|status|code|error|returned|responded with)[\W_]{0,4}|^\W*|\()(?:429|5\d\d)(?![.,]?\d)\s*(?:$|[^\w\s]|from\b|for\b)|\bhttp\W{0,3}(?:429|5\d\d)\b/i;

/** The fault lay with the service, so the same call might have worked a moment later. */
export const isOutage = (error: string): boolean => OUTAGE.test(error) || OUTAGE_CODE.test(error);
export const NOT_FOUND = /not found|no such|does(?: not|n't) exist|\b404\b|NotFound|ENOENT|no (?:results?|match)/i;
/** How a tool's name or its arguments ask for a log. */
export const LOG = /(?:^|[ /])logs\b|^\w+ log\b|\.log\b(?!\()|\b(?:journalctl|dmesg|stack ?trace)\b/;
/** Programs that answer "no" with the exit code 1, and programs that only look. */
export const ASKING_PROGRAM = /^(?:git )?(?:[efp]?grep|rg|which|command -v|test|\[|cmp|diff|lsof)\s/;
export const LOOKING_PROGRAM = /^(?:git (?:log|status|diff|show)|ls|cat|head|tail|grep|rg|pwd|wc)(?:\s|$)/;
/** An object with no other keys than these holds no data: it is a report on the call itself. */
export const REPORT_KEY =
  /^(?:status(?:_?code)?|ok|code|message|reason|details?|data|errors|error_?(?:message|type|code)|stack_?trace)$/i;
export const CANCELLED =
  /\b(?:Cancell?ed(?:Error|Exception)?|\w+CancelledByUser|AbortError|GeneratorExit|KeyboardInterrupt)\b|operation was aborted/i;
/** The classes of exception by which a workflow says that it is over. */
export const FINISHING_CLASSES = '(?:Workflow|Flow|Run|Agent|Task)(?:Done|Finish(?:ed)?|Completed?)';

/** Names for whoever takes over when no agent does. */
export const PERSON = /\b(?:human|user|person|operator|customer|live agent|end)s?\b/;

/** Keys, as `spaced` gives them, that say who is to get a brief, why, or what to call it. They are not part of it. */
export const ABOUT_BRIEF =
  /\b(?:agent|subagent|worker|coworker|next|goto|handoff|speaker|reasoning|rationale|thoughts?|thinking|analysis|explanation|justification|confidence|why)$/;
/** Keys that say the same, unless their value is one that the user asked for: a `title` may be a book's. */
export const LABEL =
  /^(?:(?:task|next|step|message|agent|subagent|worker|handoff|routing|delegation|short) )?(?:name|plan|role|route|reason|description|title|summary|label|type|kind|action|tool|status)$/;
/** Keys of flags by which a sender steers its own loop. */
export const STEERING_FLAG =
  /\b(?:done|final|finish(?:ed)?|completed?|satisfied|continue|terminate|stop|ready|success|delegate|handoff|escalate|clarification|progress|loop|fertig|erledigt|terminé|termine|terminado|completado)\b/;
/** Keys that may name the receiver, and may as well name a place or a customer. */
export const ADDRESS = /\b(?:assignee|recipient|target|to|from|route|destination)$/;
/** Arguments that a delegating tool may use itself, without telling the worker. */
export const SETTING =
  /^(?:max|min|num|top)\b|\b(?:id|ids|model|mode|limit|timeout|depth|temperature|priority|effort|isolation|background|session|thread|state|config|runtime)$/;

/** What stands in for a value that was kept out of a trace: a run of marks, a word for that, or a label in brackets. */
export const MASK =
  /^(?:\[\p{L}[\p{L}_ ]{2,40}\d*\]|<\p{L}+[_ ][^<>]{1,60}>|\{\{[^{}]{1,40}\}\}|\w{0,4}[*•]{3,}[\w@.]{0,40}|<(?:person|email|location|pii)>|[*•█x#]{3,}|\.{3}|…|[[<(_*]+ ?(?:\w+ )?(?:redacted|masked|hidden|omitted|filtered|removed|scrubbed)\b[^\]>)]{0,60}[\]>)_*]*|redacted|masked)$/iu;

/** Names, as `spaced` gives them, of a field that holds the answer and of a tool through which it is given. */
export const ANSWER_FIELD = /^(?:final )?(?:answer|output|result|response|reply|report|raw|text|content)$/;
export const ANSWER_TOOL = /\b(?:final|structured) (?:answer|output|result|response)\b|^(?:submit answer|respond|finish)$/;
/** Names of a field that only judges an answer, and of those that may stand beside it in a verdict. */
export const VERDICT_FIELD = /\b(?:critique|reviews?|feedback|evaluation|grade|score|reflection|next|route)\b/;
export const BESIDE_VERDICT = /^(?:verdict|pass|reason)/;
/** How a reviewer lets work pass. */
export const APPROVAL = /^\W*(?:APPROVED?|PASS(?:ED)?|LGTM|OK|SAFE|VALID)\b/;
/** The word with which a group chat is ended. */
export const SIGN_OFF = /^\W*TERMINATE\W*$/;

/** Fields that say what a result is about. */
export const SUBJECT_KEY =
  /\b(?:id|name|sku|subject|topic|item|entity|question|query|company|city|country|ticker|symbol|url|file|path|order|product|check|aspect|category)$/;
/** Fields that describe the answer or its author, and differ as a matter of course. */
export const INCIDENTAL_KEY =
  /\b(?:agent|worker|author|model|role|sources?|confidence|reason|reasoning|notes?|time|timestamp|ms|tokens|status|type|kind)$/;
/** Fields that settle the task itself, whatever part of it each worker was given. */
export const VERDICT_KEY = /\b(?:answer|decision|verdict|recommendation|conclusion|approved?|eligible|owed|due)$/;
/** Digits alone are an id where the key in front of it, or a `#`, says so. */
export const ID_KEY = /(?:(?:\b|_)(?:ids?|no|number|code|ref)|[a-z](?:Id|ID))\\*["']?\s*[:=]\s*\[?\\*["']?$|#$/;

const STAND_IN = '(?:mock|dummy|synthetic|simulated|hypothetical|made-up|fake|placeholder)';
const DATA = '(?:data(?:set)?|values?|prices?|figures?|numbers?|results?|list|csv)';
/** How a model says that it will work on data of its own making. */
export const MAKES_UP = new RegExp(
  `(?:\\b(?:I|we|let)(?:'s|'ll| us| me| will| can| shall)(?: \\w+)? (?:use|create|generate|make up|assume)|#)(?: \\w+){0,2} ${STAND_IN} ${DATA}\\b`,
  'i',
);
export const MENTIONS_STAND_IN = new RegExp(STAND_IN, 'i');
export const ASKS_FOR_STAND_IN =
  /mock|dummy|synthetic|simulat|hypothetical|fake|placeholder|sample|example|fixture|\btests?\b|demo/i;
