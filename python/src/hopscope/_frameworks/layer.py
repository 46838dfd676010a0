from collections.abc import Callable, Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Layer:
    """The one layer of instrumentation for a framework or a model client. Its module imports neither at the top."""

    name: str
    #: The package that pip installs, and the module whose import shows that the program uses it.
    package: str
    module: str
    #: OpenInference's name for the framework, and its instrumentor's class.
    instrumentor: tuple[str, str] | None = None
    #: Switches on the framework's own tracing, or makes up for what the instrumentor lacks.
    switch_on: Callable[[], None] | None = None
    #: Takes that back when the program instruments the framework itself.
    switch_off: Callable[[], None] | None = None
    #: The layer records the model calls of the modules whose names begin so. The client's span would be a second one.
    covers: tuple[str, ...] = ()
    #: A model client, which frameworks import whether or not the program calls it itself.
    is_client: bool = False
    #: Variables that are set unless the user has set them, such as those that stop the framework's own uploads.
    defaults: Mapping[str, str] = field(default_factory=dict)
    #: The tracers that write the framework's usage statistics, and nothing of the run.
    ignored_tracers: tuple[str, ...] = ()

    @property
    def instrumentor_module(self) -> str | None:
        return self.instrumentor and f"openinference.instrumentation.{self.instrumentor[0]}"

    @property
    def needs(self) -> tuple[str, ...]:
        return (f"openinference-instrumentation-{self.instrumentor[0].replace('_', '-')}",) if self.instrumentor else ()
