// The answer, the transcript and the origin of a value, in the page and from the command.
import { request } from '../src/testing/otlp-builder.mjs';
import { makeTrace, median, timeCommand, writeScratch } from './app.mjs';
import { DETECTIONS, inFreshBrowser, paintTimes, rowsOf } from './browser.mjs';
import { repeated } from './shapes.mjs';
import { withApp } from './using.mjs';

const ANSWER = '[aria-label=Answer]:not(:has([aria-busy=true]))';
const PREVIEW = '[data-preview]';

/** Runs in the page: types each text into the Origin tab, and gives the times from Enter to the frame that shows the outcome. */
async function trace(texts) {
  const one = (selector) => document.querySelector(selector);
  const tab = (name) => [...document.querySelectorAll('[role=tab]')].find(({ textContent }) => textContent.startsWith(name));
  async function time(act, isShown) {
    await new Promise((rested) => setTimeout(rested, 300));
    const began = performance.now();
    act();
    return (await window.painted(isShown)) - began;
  }
  await time(
    () => tab('Origin').click(),
    () => one('[name=origin]'),
  );
  const origins = [];
  for (const text of texts) {
    const field = one('[name=origin]');
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value').set.call(field, text);
    field.dispatchEvent(new Event('input', { bubbles: true }));
    const outcome = () => one('[aria-label=Origin] [role=status]')?.textContent.replace('“', '').startsWith(text);
    origins.push(await time(() => field.form.requestSubmit(), outcome));
  }
  const transcript = await time(
    () => tab('Transcript').click(),
    () => one('[aria-label=Transcript] [data-text-span]'),
  );
  return { origins, transcript };
}

const measure = (label, address, spans, texts) =>
  inFreshBrowser(async (page) => {
    const [rows, answer, previews] = await paintTimes(page, address, [rowsOf(spans), ANSWER, PREVIEW, DETECTIONS]);
    const { origins, transcript } = await page.evaluate(trace, texts);
    const target = spans < 20_000 ? 100 : 500;
    return [
      { name: 'answer after rows', value: answer - rows, target: 500 },
      { name: 'previews after rows', value: previews - rows },
      { name: 'origin, median', value: median(origins), target },
      { name: 'origin, slowest', value: Math.max(...origins), target, note: texts[origins.indexOf(Math.max(...origins))] },
      { name: 'transcript, first opening', value: transcript },
    ].map((result) => ({ ...result, name: `${label}: ${result.name}` }));
  });

/** A rare text, a common word, a number, and two that are nowhere, for which every message must be read. */
const GENERATED = ['needle-7f3a', 'the', '42', '73,419.25', 'no such phrase here'];
const RECORDED = ['1.84M', '3x EBITDA', 'HR-2291', 'legal risk is low', '73,419.25'];

export const origins = (seed) =>
  withApp(async (addressOf) => {
    const results = [];
    for (const size of [10_000, 100_000]) {
      const generated = makeTrace({ spans: size, seed });
      const spans = repeated('../public/samples/langgraph-wrong-number.json', size);
      results.push(
        ...(await measure(`${size} generated spans`, addressOf(generated), size, GENERATED)),
        ...(await measure(
          `${size} LangGraph spans`,
          addressOf(writeScratch(JSON.stringify(request(spans)))),
          spans.length,
          RECORDED,
        )),
        { name: `hopscope origin, ${size} spans`, value: await timeCommand('origin', generated, GENERATED[0]) },
        { name: `hopscope transcript, ${size} spans`, value: await timeCommand('transcript', generated) },
      );
    }
    return results;
  });
