from .layer import Layer

LAYER = Layer(
    name="LangChain",
    package="langchain-core",
    module="langchain_core",
    instrumentor=("langchain", "LangChainInstrumentor"),
    covers=("langchain_", "langchain."),
)
