"""No framework: OpenAI's client, with the run record written by hand. Two workers run in threads, and a merge weighs them."""

from concurrent.futures import ThreadPoolExecutor

from openai import OpenAI
from refund_desk import ANSWER, ORDER_REPORT, POLICY_REPORT, QUESTION, look_up_order, read_policy
from scripted_model import API_KEY, MODEL, say, scripted_model

import hopscope

SCRIPT = {"You lead": [say(ANSWER)], "You look up orders": [say(ORDER_REPORT)], "You know the rules": [say(POLICY_REPORT)]}

with scripted_model(SCRIPT) as url:
    client = OpenAI(base_url=url, api_key=API_KEY)

    def ask(instructions: str, text: str) -> str | None:
        reply = client.chat.completions.create(
            model=MODEL, messages=[{"role": "system", "content": instructions}, {"role": "user", "content": text}]
        )
        return reply.choices[0].message.content

    @hopscope.handoff("orders", reason="It can read the order book.")
    def orders(question: str) -> tuple[str, str | None]:
        report = ask("You look up orders.", f"{question}\n{hopscope.tool_call()(look_up_order)('1042')}")
        hopscope.current_step().output(report)
        return hopscope.current_step().id, report

    def policy(question: str) -> tuple[str, str | None]:
        with hopscope.handoff("policy", reason="It knows the deadlines.", payload=question) as turn:
            report = ask("You know the rules.", f"{question}\n{hopscope.tool_call()(read_policy)('returns')}")
            turn.output(report)
        return turn.id, report

    @hopscope.task(tenant="Acme, Inc.", workflow="refunds")
    @hopscope.agent("lead", role="Orchestrator")
    def answer(question: str) -> str | None:
        with ThreadPoolExecutor() as pool:
            asked = [pool.submit(orders, "Find order 1042."), pool.submit(policy, "How long are returns open?")]
        reports = dict(each.result() for each in asked)
        with hopscope.merge() as merge:
            merge.select(*reports)
            return ask("You lead a refund desk.", "\n".join([question, *map(str, reports.values())]))

    print(answer(QUESTION))
