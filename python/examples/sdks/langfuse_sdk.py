"""Two agents traced with Langfuse's SDK. The model's replies are scripted.

pip install langfuse
LANGFUSE_BASE_URL=http://localhost:4318 LANGFUSE_PUBLIC_KEY=any LANGFUSE_SECRET_KEY=any python langfuse_sdk.py
"""

from langfuse import get_client, observe

langfuse = get_client()


def chat(prompt: str, reply: str, tokens_in: int, tokens_out: int) -> str:
    with langfuse.start_as_current_observation(
        name="chat", as_type="generation", model="scripted", input=[{"role": "user", "content": prompt}]
    ) as generation:
        generation.update(
            output={"role": "assistant", "content": reply}, usage_details={"input": tokens_in, "output": tokens_out}
        )
    return reply


@observe(as_type="agent")
def researcher(question: str) -> str:
    return chat(question, "Returns stay open for 60 days.", 20, 7)


@observe(as_type="agent")
def lead(question: str) -> str:
    finding = researcher("How long do returns stay open?")
    return chat(f"{question}\n{finding}", "Yes, order 1042 can be returned for 60 days.", 40, 11)


if not langfuse.auth_check():
    raise SystemExit("The keys were refused.")
print(lead("Can order 1042 be returned?"))
langfuse.flush()
