from .layer import Layer

LAYER = Layer(
    name="LlamaIndex",
    package="llama-index-core",
    module="llama_index.core",
    instrumentor=("llama_index", "LlamaIndexInstrumentor"),
    covers=("llama_index.",),
)
