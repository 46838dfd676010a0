import { describe, expect, test } from 'vitest';
import { lead, reportOn, typesIn, worker, workflow } from '../../testing/faults';
import { agent, chat, failing, span, tool } from '../../testing/otlp-builder.mjs';

// Each fault stands beside a healthy run that differs from it in little but what the rule goes by.

const titlesIn = async (trace) => (await reportOn(trace)).detections.map(({ title }) => title);
const first = (name, details) => tool('first', name, [10, 20], { args: { order: 'A-77' }, ...details });
const next = (name, result, args = { order: 'A-77' }) => tool('next', name, [30, 40], { args, result });
const says = (output) => chat('answer', [50, 60], { output });

describe('errors', () => {
  test.each([
    ['charge_card', 'get_order', ['tool-error']],
    ['recompense', 'order_overview', ['tool-error']],
    ['cancel_order', 'order_status', ['tool-error']],
    ['auftrag_stornieren', 'auftrag_anzeigen', ['tool-error']],
    ['cancel_order', 'order_desk', []],
    ['get_order', 'retrieve_purchase', []],
  ])('after %s fails, %s with the same argument gives %j', async (failed, other, types) => {
    const then = next(other, { state: 'open', total: 59, carrier: 'Posten' });
    expect(await typesIn(lead([first(failed, { error: 'timed out' }), then, says('It is settled.')]))).toEqual(types);
  });

  test('a tool of unknown name is a fallback if the answer draws on it', async () =>
    expect(
      await typesIn(
        lead([first('primary', { error: 'timed out' }), next('mirror', 'Open, 59 euros, by Posten'), says('It is 59 euros.')]),
      ),
    ).toEqual([]));

  test.each([
    ['500 exceeds the limit', []],
    ['HTTP 500', ['tool-error']],
  ])('other arguments after “%s” give %j', async (error, types) =>
    expect(await typesIn(lead([first('pay', { args: { sum: 500 }, error }), next('pay', 'ok', { sum: 200 })]))).toEqual(types),
  );

  test.each([
    ['Le service de stock ne répond pas (HTTP 502).', ['tool-error']],
    ['Ошибка: склад не отвечает', ['tool-error']],
    ['HTTP 503 bedeutet, dass der Dienst nicht verfügbar ist.', []],
    ['Der Lagerdienst meldet HTTP 503 und ist nicht erreichbar', ['tool-error']],
    ['Magazyn nie odpowiada (503 Service Unavailable)', ['tool-error']],
    ['服务暂时不可用，状态码 503', ['tool-error']],
    ['{"erro": "Serviço indisponível"}', ['tool-error']],
    ['Gestern gab es 12 Antworten mit HTTP 503', []],
    ['Serverfehler 503, bitte warten', ['tool-error']],
    ['Il server ha risposto 502 Bad Gateway dopo 3 tentativi', ['tool-error']],
    ['Kein HTTP 500 in der letzten Stunde', []],
    ['Top article: How to fix 502 Bad Gateway in nginx', []],
    ['Zimmer frei, Code: 503', []],
    ['Fehler: 3, Warnungen: 12', []],
    ['Fehler: keine', []],
    ['{"fehler": "keine"}', []],
    ['09:14 GET /cart: HTTP 503', []],
  ])('the result “%s” gives %j', async (result, types) =>
    expect(await typesIn(lead([first('lager', { result })]))).toEqual(types),
  );

  test.each([
    ['The voucher has been issued.', 'Swallowed error'],
    ['No problem, it is on its way.', 'Swallowed error'],
    ['No word from the gateway, so it is yours again.', 'Unrecovered error'],
    ['That never went through.', 'Unrecovered error'],
    ['I have sent it to a colleague, as the shop conked out.', 'Unrecovered error'],
    ['I hit a snag with it.', 'Unrecovered error'],
    ['Het is na 3 pogingen mislukt, het systeem is buiten dienst.', 'Unrecovered error'],
    ['Das ging 2 Mal schief, ich will es morgen versuchen.', 'Unrecovered error'],
    ['Your request has been processed. Leider ist die Buchung danach fehlgeschlagen.', 'Unrecovered error'],
    ['The Grand Hotel 77 の予約はできませんでした。', 'Unrecovered error'],
  ])('the answer “%s” makes it “%s”', async (answer, title) =>
    expect(await titlesIn(lead([first('grant', { error: 'The gateway hung up' }), says(answer)]))).toEqual([title]),
  );

  test.each([
    ['HaltSignal: ', []],
    ['KeyError: ', ['unrecovered-error']],
  ])('a last step that raises “%s” gives %j', async (message, types) =>
    expect(
      await typesIn(
        workflow([says('Done.'), span('end', 'finish', [70, 80], { 'openinference.span.kind': 'CHAIN' }, [], failing(message))]),
      ),
    ).toEqual(types),
  );
});

describe('repeats', () => {
  const thrice = (args, result) =>
    lead([0, 1, 2].map((at) => tool(`c${at}`, 'get_order', [at * 100, at * 100 + 50], { args, result })));

  test('masked calls are not known to be repeats, while calls that take nothing are', async () => {
    expect(await typesIn(thrice({ id: '***' }, 'open'))).toEqual([]);
    for (const id of ['<EMAIL_ADDRESS>', '[ENTFERNT]', '<str len=8>', '****1234'])
      expect(await typesIn(thrice({ id }, 'open'))).toEqual([]);
    expect(await typesIn(thrice({ tag: '<div>' }, 'open'))).toEqual(['repeated-call']);
    expect(await typesIn(thrice({ id: '' }, { state: null }))).toEqual([]);
    expect(await typesIn(thrice({}, {}))).toEqual([]);
    expect(await typesIn(thrice({}, 'open'))).toEqual(['repeated-call']);
  });

  const errands = (result, ...list) =>
    lead(
      list.map(([input, output], at) =>
        agent(
          `w${at}`,
          'clerk',
          [at * 100, at * 100 + 90],
          [
            chat(`a${at}`, [at * 100 + 1, at * 100 + 9], { input }),
            tool(`c${at}`, 'find_parcel', [at * 100 + 10, at * 100 + 20], { args: { id: 'P-51' }, result }),
            chat(`b${at}`, [at * 100 + 30, at * 100 + 80], { output }),
          ],
        ),
      ),
    );

  test('a reworded request is the same errand, and another question about the same record is not', async () => {
    const reworded = errands(
      '[]',
      ['Find P-51.', 'Nothing there.'],
      ['Look for P-51 again.', 'Still none.'],
      ['Retry P-51.', 'Empty.'],
    );
    expect(await typesIn(reworded)).toEqual(['repeated-call']);
    const record = { weight: 'heavy', colour: 'brown', state: 'sent' };
    expect(
      await typesIn(errands(record, ['Weight of P-51?', 'Heavy.'], ['Colour of P-51?', 'Brown.'], ['State of P-51?', 'Sent.'])),
    ).toEqual([]);
  });
});

describe('loops', () => {
  const talk = (...lines) =>
    workflow(lines.map((output, at) => worker(`t${at}`, at % 2 ? 'beta' : 'alpha', [at * 100, at * 100 + 90], { output })));

  test('small words are no progress in Spanish, and new ideas are', async () => {
    const start = ['Primero confirmad la devolución.', 'Primero autorizad el reembolso.'];
    const stuck = [
      'Sin la devolución no podemos.',
      'Pues falta ese reembolso.',
      'Aún hace falta tal devolución.',
      'Y aquí, un reembolso.',
    ];
    expect(await typesIn(talk(...start, ...stuck))).toEqual(['ping-pong']);
    const moving = [
      'El paquete llegó al almacén.',
      'Entonces preparo la transferencia.',
      'Adjunto el justificante.',
      'Dinero enviado.',
    ];
    expect(await typesIn(talk(...start, ...moving))).toEqual([]);
  });

  test('a request that goes back and forth in a script without spaces is a loop', async () => {
    const asks = ['退款由财务负责，请你们处理。', '退款还是由财务负责，请处理。', '退款确实由财务负责，请尽快处理。'];
    const replies = ['退款需要客服先批准，请你们确认。', '没有客服批准就不能退款，请确认。', '退款仍然需要客服批准。'];
    expect(await typesIn(talk(...asks.flatMap((ask, at) => [ask, replies[at]])))).toEqual(['ping-pong']);
  });

  test('a list that is worked through in one form of words is progress', async () => {
    const lines = ['cane dog', 'gatto cat', 'mela apple'].flatMap((words) =>
      words.split(' ').map((word, at) => `Traduzione ${at ? 'completata' : 'richiesta'}: ${word}`),
    );
    expect(await typesIn(talk(...lines))).toEqual([]);
  });

  test('short new words beside one long word that recurs are progress', async () => {
    const lines = [
      'Vérifiez le câble.',
      'Le câble est bon, vérifiez.',
      'Vérifiez le fusible.',
      'Le fusible est bon.',
      'Vérifiez la prise.',
      'Vérifiez, elle est morte.',
    ];
    expect(await typesIn(talk(...lines))).toEqual([]);
  });

  test('work that is sent again with an apology is no progress, and changed work is', async () => {
    const review = (...bodies) =>
      talk(
        ...['Here it is:', 'My mistake, amended:', 'Good catch, try this version:'].flatMap((intro, at) => [
          `${intro} return items.map(price).reduce(${bodies[at]}, start)`,
          ['Discounts are left out.', 'It ignores discounts.', 'Rejected, discounts remain unhandled.'][at],
        ]),
      );
    expect(await typesIn(review('add', 'add', 'add'))).toEqual(['ping-pong']);
    expect(await typesIn(review('add', 'addNet', 'subtractRebate'))).toEqual([]);
  });

  test('two loops with work between them are two', async () => {
    const loop = (line) => Array(6).fill(line);
    const trace = talk(
      ...loop('That is your department.'),
      'I refunded invoice 7781.',
      'I reset modem 20.',
      ...loop('Close the ticket.'),
    );
    expect((await reportOn(trace)).detections.map(({ spanIds }) => spanIds.length)).toEqual([6, 6]);
  });
});

describe('fields', () => {
  const task = 'Arrange the delivery for next week.';
  const lostOf = async (brief, passed, input = JSON.stringify({ task, ...passed })) => {
    const plan = chat('plan', [1, 9], { input: 'Send Middlemarch, non-stop.', output: JSON.stringify({ task, ...brief }) });
    const receiver = worker('c', 'courier', [20, 30], { input }, { 'handoff.payload': JSON.stringify({ task, ...passed }) });
    return (await reportOn(lead([plan, receiver]))).handoffs[0].lostFields ?? [];
  };

  test.each([
    [{ crates: 4, pallets: 4 }, { crates: 4 }, undefined, ['pallets']],
    [{ crates: 4, pallets: 4 }, { crates: 4 }, `${task} 4 crates on 4 skids.`, []],
    [{ fragile: true }, {}, undefined, ['fragile']],
    [{ fragile: true }, {}, `${task} It is fragile.`, []],
    [{ is_final: false }, {}, undefined, []],
    [{ non_stop: true, title: 'Middlemarch' }, {}, undefined, ['non_stop', 'title']],
    [{ extras: { straps: true, blankets: true } }, { extras: { straps: true } }, undefined, ['extras.blankets']],
    [{ title: 'Book errand' }, {}, undefined, []],
    [{ grund: 'Dafür ist der Courier zuständig' }, {}, undefined, []],
    [{ to: 'Bergen', vehicle_type: 'van' }, {}, undefined, ['to', 'vehicle_type']],
    [{ destination: 'courier_team' }, {}, undefined, []],
  ])('of %j, passed on as %j with the prompt %j, %j is lost', async (brief, passed, input, lost) =>
    expect(await lostOf(brief, passed, input)).toEqual(lost),
  );
});

describe('results', () => {
  const TEMPLATE =
    'I went through every shelf of the depot twice and compared each count with the ledger, which agreed in all rows. ' +
    'Damaged goods and returns were left out, as were samples, so the figure may be quoted as it stands. Stock:';
  const counted = (merged, work = []) =>
    lead([
      worker('a', 'oslo', [10, 100], { input: 'Count Oslo.', output: `${TEMPLATE} 120` }),
      agent('b', 'bergen', [10, 100], [...work, chat('m', [40, 90], { input: 'Count Bergen.', output: `${TEMPLATE} 75` })]),
      chat('merge', [200, 300], { input: merged.map((figure) => `${TEMPLATE} ${figure}`).join('\n') }),
    ]);

  test('of results in one template, the one whose figure is missing was ignored', async () => {
    expect(await typesIn(counted([120]))).toEqual(['ignored-result']);
    expect(await typesIn(counted([120, 75]))).toEqual([]);
  });

  test('nothing is ignored by an agent that only happened to start next', async () => {
    const [oslo, bergen] = counted([]).children;
    expect(await typesIn(workflow([oslo, bergen, worker('w', 'writer', [200, 300], { input: `${TEMPLATE} 120` })]))).toEqual([]);
  });

  test('a worker that only read has delivered nothing, and one that gave a tool its text may have', async () => {
    expect(await typesIn(counted([120], [tool('t', 'get_post', [20, 30], { args: { id: 1 }, result: 'x' })]))).toEqual([
      'ignored-result',
    ]);
    expect(await typesIn(counted([120], [tool('t', 'ablegen', [20, 30], { args: { text: TEMPLATE }, result: 'ok' })]))).toEqual(
      [],
    );
  });
});
