"""How layers are found. The real frameworks are run by the examples."""

import re
import sys

import pytest
from conftest import SOURCE

from hopscope._frameworks import LAYERS
from hopscope._packages import can_record

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib


@pytest.fixture
def installed(tmp_path):
    """Makes a package look installed, and gives the variables under which a program finds it."""

    def install(package, module):
        for folder in (f"{package.replace('-', '_')}-1.0.dist-info", module):
            (tmp_path / "site" / folder).mkdir(parents=True)
        next((tmp_path / "site").glob(f"{package.replace('-', '_')}-*")).joinpath("METADATA").write_text(
            f"Name: {package}\nVersion: 1.0\n"
        )
        (tmp_path / "site" / module / "__init__.py").write_text("VALUE = 1\n")
        return {"PYTHONPATH": f"{SOURCE}:{tmp_path / 'site'}"}

    return install


def test_a_missing_instrumentor_is_named_once_and_the_program_runs_on(run, installed):
    result = run(
        "hopscope.setup()\nimport agents\nprint(agents.VALUE, type(agents.__loader__).__name__)",
        **installed("openai-agents", "agents"),
    )

    assert (result.returncode, result.stdout) == (0, "1 SourceFileLoader\n")
    assert re.findall(r"pip install .*?(\S+)$", result.stderr, re.M) == ["openinference-instrumentation-openai-agents"]


def test_an_instrumentor_for_other_releases_is_replaced_and_the_framework_kept(run, installed, tmp_path):
    installed("openinference-instrumentation-openai-agents", "openinference/instrumentation/openai_agents")
    (tmp_path / "site/openinference/instrumentation/openai_agents/__init__.py").write_text(
        "class OpenAIAgentsInstrumentor:\n"
        "    is_instrumented_by_opentelemetry, required = False, 'openai-agents >= 2'\n"
        "    def _check_dependency_conflicts(self): return self\n"
    )
    result = run("hopscope.setup()\nimport agents", **installed("openai-agents", "agents"))

    assert "1.0 needs openai-agents >= 2" in result.stderr
    assert result.stderr.endswith(" openai-agents==1.0 'openinference-instrumentation-openai-agents[instruments]'\n")


def test_a_package_is_asked_for_only_once(caplog):
    assert not can_record("A framework", "no-such-package", "nor-this-one")
    assert not can_record("Its client", "no-such-package")

    assert caplog.text.count("pip install") == 1


def test_a_framework_that_is_installed_but_not_imported_is_left_alone(run, installed):
    result = run("import sys\nhopscope.setup()\nprint('agents' in sys.modules)", **installed("openai-agents", "agents"))

    assert (result.stdout, result.stderr) == ("False\n", "")


def test_a_programs_own_module_is_not_taken_for_a_framework(run, installed, tmp_path):
    (tmp_path / "agents.py").write_text("VALUE = 2\n")
    result = run("hopscope.setup()\nimport agents\nprint(agents.VALUE)", **installed("openai-agents", "agents"))

    assert (result.stdout, result.stderr) == ("2\n", "")


def test_a_clients_instrumentor_is_asked_for_only_where_no_framework_records_the_calls(run, installed):
    variables = installed("openai", "openai")
    installed("strands-agents", "strands")

    assert "openinference-instrumentation-openai\n" in run("hopscope.setup()\nimport openai", **variables).stderr
    assert "instrumentation-openai" not in run("hopscope.setup()\nimport openai, strands", **variables).stderr


def test_each_layer_has_an_extra_that_installs_what_it_needs():
    extras = tomllib.loads((SOURCE.parent / "pyproject.toml").read_text())["project"]["optional-dependencies"].values()
    names = [{re.split(r"[^\w-]", requirement)[0] for requirement in extra} for extra in extras]

    assert [layer.name for layer in LAYERS if not any(set(layer.needs) <= extra for extra in names)] == []


def test_the_programs_exporter_gets_no_parent_that_only_hopscope_has(run, receiver):
    result = run("""
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import ConsoleSpanExporter, SimpleSpanProcessor
        from hopscope._provider import provider

        hopscope.setup()
        own = TracerProvider()
        exporter = ConsoleSpanExporter(formatter=lambda span: f"{span.parent and span.parent.span_id} ")
        own.add_span_processor(SimpleSpanProcessor(exporter))
        theirs, ours = own.get_tracer("app").start_as_current_span, provider().get_tracer("layer").start_as_current_span
        with ours("run"), theirs("request"), ours("agent"), ours("tool"), theirs("query"):
            pass
    """)

    assert result.stdout.split() == [str(int(receiver.spans["request"].id, 16)), "None"]
    assert receiver.spans["query"].parent == receiver.spans["tool"].id


def test_one_install_line_names_the_client_that_records_a_frameworks_calls(run, installed):
    installed("openai", "openai")
    result = run("hopscope.setup()\nimport openai, crewai", **installed("crewai", "crewai"))

    assert re.findall(r"pip install .*?(openinference.*)$", result.stderr, re.M) == [
        "openinference-instrumentation-crewai openinference-instrumentation-openai"
    ]
