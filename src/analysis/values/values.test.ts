import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { finderOf } from './finder';
import { valuesIn } from './values';

const found = (sought, text) => finderOf(sought)(text).map(({ from, to }) => text.slice(from, to));

describe('the values in a text', () => {
  it.each([
    ['Net debt of EUR 1.84M is under 3x EBITDA.', 'number 1.84M|number 3'],
    ['order A-10442, card credit_card_4421486, code 4WQ150', 'id A-10442|id credit_card_4421486|id 4WQ150'],
    [
      'on May 20, 2024, 26th Nov 2025 or 2024-05-20T09:10:00Z',
      'date May 20, 2024|date 26th Nov 2025|date 2024-05-20|time 09:10:00',
    ],
    ['a 30-day return, 10-15 days, -5 degrees, 12.5%', 'number 30|number 10|number 15|number -5|number 12.5%'],
    ['v1.2.3 at 10.0.0.1, zip 02134, call 555-0123', 'id v1.2.3|id 10.0.0.1|id 02134|id 555-0123'],
    [
      'see https://a.example/x?id=7. Ask mia.li3818@example.com or bo@example.org',
      'address https://a.example/x?id=7|address mia.li3818@example.com|address bo@example.org',
    ],
    [String.raw`total:\n42 caf\u00e9 \u20ac59,90\nA-17`, 'number 42|number 59,90|id A-17'],
    ['订单10442在2024年5月20日', 'number 10442|date 2024年5月20日'],
    ['3f2a9c1e-0b7d-4c55-9e21-7a6b5c4d3e2f', 'id 3f2a9c1e-0b7d-4c55-9e21-7a6b5c4d3e2f'],
  ])('%s', (text, expected) => {
    expect(
      valuesIn(text)
        .map(({ kind, text: written }) => `${kind} ${written}`)
        .join('|'),
    ).toBe(expected);
  });

  it('are apart from one another, and each is found where it stands', () => {
    const piece = fc.constantFrom(
      ...String.raw`1 20 0 345 9.5 , . - : / _ @ % May A x M k e T \n \u00e9 " [ https://`.split(' '),
      ' ',
      ' ',
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 14 }), (pieces) => {
        const text = pieces.join('');
        valuesIn(text).forEach(({ from, to, text: written }, at, all) => {
          expect(text.slice(from, to)).toBe(written);
          expect(from).toBeGreaterThanOrEqual(all[at - 1]?.to ?? 0);
        });
      }),
      { seed: 14, numRuns: 3000 },
    );
  });
});

describe('a search for a value', () => {
  it.each([
    ['1,900', 'paid 1900.00 in all', '1900.00'],
    ['18.4M', '{"net_debt":18400000}', '18400000'],
    ['18400000', 'EUR 18.4 million', '18.4 million'],
    ['EUR 59.90', '{"amount": 59.9, "currency": "EUR"}', '59.9'],
    ['$420', 'costs 420.', '420'],
    ['0.83', 'is 0.829875', '0.829875'],
    ['2.0', 'is 1.96', '1.96'],
    ['1.9k', 'is 1,870', '1,870'],
    ['12.3%', 'rate 0.1234', '0.1234'],
    ['1.234,50', 'is 1234.5', '1234.5'],
    ['200', '[100,200]', '100,200'],
    ['2', 'for two nights', 'two'],
    ['2025', 'from 2025-01-31', '2025-01-31'],
    ['4421486', '"credit_card_4421486"', 'credit_card_4421486'],
    ['May 20', '"2024-05-20T10:00"', '2024-05-20'],
    ['November 26th, 2025', 'for 26th Nov 2025.', '26th Nov 2025'],
    ['2025-04-03', 'on 04/03/2025', '04/03/2025'],
    ['3 PM', 'at 15:00', '15:00'],
    ['DSK-220', '{"sku": "dsk220"}', 'dsk220'],
    ['A-10442.', 'orders/A-10442.pdf', 'A-10442'],
    ['wheelchair access', String.raw`Wheelchair\naccess!`, String.raw`Wheelchair\naccess`],
    ['Café Müller', String.raw`"caf\u00e9 m\u00fcller"`, String.raw`caf\u00e9 m\u00fcller`],
    ['debt is EUR 18.4M', 'Debt is EUR 18,400,000.', 'Debt is EUR 18,400,000'],
    ['41.2,46.8,52.3', '[41.2, 46.8, 52.3]', '41.2, 46.8, 52.3'],
    ['$4,499', 'paid USD4499', '4499'],
    ['1,200,000', 'n 1.2e6', '1.2e6'],
    ['12500', 'total 12 500 €', '12 500'],
    ['7800', "CHF 7'800", "7'800"],
    ['456', '数量４５６', '４５６'],
    ['14. Oktober 2026', 'am 2026-10-14', '2026-10-14'],
    ['June 15', 'trip June 12-15', '15'],
    ['DE89 3704 0044', 'DE8937040044', 'DE8937040044'],
    ['Smith & Sons', 'Smith &amp; Sons', 'Smith &amp; Sons'],
    ['Straße Café', 'STRASSE Cafe\u0301', 'STRASSE Cafe\u0301'],
    ['3x EBITDA', 'of 3x EBITDA.', '3x EBITDA'],
    ['里斯本', '飞往里斯本的航班', '里斯本'],
    ['<>', "status <> 'x'", '<>'],
  ])('finds %s in %s', (sought, text, place) => expect(found(sought, text)).toEqual([place]));

  it.each([
    ['42', 'A-10442 or 3.42 or 420 or 09:42 or B-42'],
    ['450', 'is 12,450'],
    ['1.84M', 'is 18.4M or 1.84B'],
    ['0.829875', 'is 0.83'],
    ['20', 'on 2024-05-20'],
    ['May 20, 2024', 'on 2025-05-20 or May 21'],
    ['A-1044', 'A-10442'],
    ['v4.1', 'v4.1.2'],
    ['250.75', 'loss -250.75'],
    ['-37.5', 'delta 37.5'],
    ['€500', 'fee 500 USD'],
    ['$15', 'rate 15%'],
    ['50%', 'growth 0.5%'],
    ['500', 'total 12 500 €'],
    ['ann@x.example', 'jo.ann@x.example'],
    ['refundable', 'non-refundable'],
    ['age <= 65', 'age >= 65'],
    ['C#', 'C++'],
    ['v1.23', 'v123'],
    ['Porto', 'Portofino'],
    ['all 40 desks', 'all 12 desks'],
    ['40 desks', '3.40 desks'],
    [' ', 'a b'],
  ])('does not find %s in %s', (sought, text) => expect(found(sought, text)).toEqual([]));

  it('finds any number in any of its spellings, far into a long text', () => {
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 1e9 }), fc.integer({ min: 0, max: 2 }), (whole, decimals) => {
        const amount = whole / 1000;
        const shown = amount.toLocaleString('en-US', { maximumFractionDigits: decimals });
        fc.pre(shown !== '0');
        expect(found(shown, `${'word '.repeat(50)}"x": ${amount}, more`)).toEqual([String(amount)]);
      }),
      { seed: 14, numRuns: 500 },
    );
  });
});
