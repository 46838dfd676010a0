"""Two agents traced with LangSmith's SDK. The model's replies are scripted.

pip install "langsmith[otel]"
LANGSMITH_ENDPOINT=http://localhost:4318 LANGSMITH_TRACING=true LANGSMITH_TRACING_MODE=otel python langsmith_sdk.py
"""

from typing import Any

from langsmith import traceable


def chat(prompt: str, reply: str, tokens_in: int, tokens_out: int) -> str:
    @traceable(name="chat", run_type="llm", metadata={"ls_model_name": "scripted"})
    def model(messages: list[dict[str, str]]) -> dict[str, Any]:
        return {
            "choices": [{"message": {"role": "assistant", "content": reply}}],
            "usage_metadata": {"input_tokens": tokens_in, "output_tokens": tokens_out, "total_tokens": tokens_in + tokens_out},
        }

    model([{"role": "user", "content": prompt}])
    return reply


# LangSmith has no run type for an agent, and marks one with this metadata.
@traceable(metadata={"ls_agent_type": "subagent"})
def researcher(question: str) -> str:
    return chat(question, "Returns stay open for 60 days.", 20, 7)


@traceable(metadata={"ls_agent_type": "root"})
def lead(question: str) -> str:
    finding = researcher("How long do returns stay open?")
    return chat(f"{question}\n{finding}", "Yes, order 1042 can be returned for 60 days.", 40, 11)


print(lead("Can order 1042 be returned?"))
