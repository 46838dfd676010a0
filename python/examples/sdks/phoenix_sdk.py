"""Two agents traced with Phoenix's SDK. The model's replies are scripted.

pip install arize-phoenix-otel
PHOENIX_COLLECTOR_ENDPOINT=http://localhost:4318 python phoenix_sdk.py
"""

from openinference.instrumentation import get_llm_attributes
from phoenix.otel import register

tracer = register(verbose=False).get_tracer(__name__)


def chat(prompt: str, reply: str, tokens_in: int, tokens_out: int) -> str:
    with tracer.start_as_current_span("chat", openinference_span_kind="llm") as span:
        span.set_attributes(
            get_llm_attributes(
                model_name="scripted",
                input_messages=[{"role": "user", "content": prompt}],
                output_messages=[{"role": "assistant", "content": reply}],
                token_count={"prompt": tokens_in, "completion": tokens_out},
            )
        )
    return reply


@tracer.agent
def researcher(question: str) -> str:
    return chat(question, "Returns stay open for 60 days.", 20, 7)


@tracer.agent
def lead(question: str) -> str:
    finding = researcher("How long do returns stay open?")
    return chat(f"{question}\n{finding}", "Yes, order 1042 can be returned for 60 days.", 40, 11)


print(lead("Can order 1042 be returned?"))
