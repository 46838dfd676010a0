import json
import re
from base64 import b64encode
from collections.abc import Callable
from pathlib import Path
from random import Random

import pytest
from opentelemetry import trace
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider

import hopscope
from hopscope._exporter import SpanCopy
from hopscope._redaction import REDACTED, Redactor, fingerprint, new_fingerprints, redactor_of
from hopscope._settings import settings

FORMS = json.loads((Path(__file__).parents[2] / "src/redact/forms.json").read_bytes())
SECRET = "q8Zk3VbX7mT2wYp5Lr9NcJ4d"
KEY = f"sk-proj-{SECRET}"
PEM = "\n".join(["-----BEGIN RSA PRIVATE KEY-----", SECRET * 3, SECRET + "==", "-----END RSA PRIVATE KEY-----"])
BASIC = b64encode(b"ann:hunter22").decode()

EMBEDDINGS: list[Callable[[str], str]] = [
    lambda text: text,
    lambda text: json.dumps({"before": 'é\n"', "text": text}),
    lambda text: json.dumps([json.dumps({"text": f"Line\n{text}\nLine"})]),
]


def redact(text: str) -> str:
    return Redactor().text(text)


@pytest.fixture
def patterns(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(settings, "redact", tuple(map(re.compile, [r"\d{6}", r"M.ller", r"RED", r"note:.*", r"x*"])))


@pytest.fixture
def tracer(monkeypatch: pytest.MonkeyPatch) -> trace.Tracer:
    """The program's own, to which steps are written too."""
    own = TracerProvider(resource=Resource({"process.command_line": "app --db mysql://ann:walrus77@db"})).get_tracer("library")
    monkeypatch.setattr(trace, "get_tracer", lambda _: own)
    return own


@pytest.mark.parametrize("form", FORMS["keep"])
def test_ordinary_text_stays(form: str) -> None:
    for embed in EMBEDDINGS:
        text = embed(form.replace("{SECRET}", SECRET))
        assert redact(text) == text


@pytest.mark.parametrize("form", FORMS["remove"])
def test_a_value_leaves_whole_or_is_left_to_the_store(form: str) -> None:
    for embed in EMBEDDINGS:
        text = embed(form.replace("{SECRET}", SECRET))
        assert redact(text) in (text, text.replace(SECRET, REDACTED))


@pytest.mark.parametrize(
    "marked",
    [
        f"«{KEY}»",
        f"«ghp_{SECRET}{SECRET}», then",
        f"?q=a%20«{KEY}»",
        f"«eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.{SECRET}»",
        f"«{PEM}»",
        f'curl -H "Authorization: Bearer «{SECRET}»" x',
        f"Authorization: Basic «{BASIC}» for «hunter22»",
        "postgres://ann:«hunter22»@db/shop",
        "postgres://shop42:«shop42»@db/shop42",
        '{"password": "«Tr0ub4dor!3»", "user": "ann"}',
        "{'clientSecret': '«hunter22»'}",
        "login(password='«hunter22»')",
        "mysql -p«hunter22» with DB_PASSWORD=«hunter22» but not hunter222",
        f"x-api-key: «{SECRET}»",
        f"/a?access_token=«{SECRET}»&page=2",
    ],
)
def test_a_plain_credential_leaves(marked: str) -> None:
    expected = re.sub("«[^»]*»", REDACTED, marked)
    for embed in EMBEDDINGS:
        assert redact(embed(re.sub("[«»]", "", marked))) == embed(expected)
        assert redact(embed(expected)) == embed(expected)


@pytest.mark.parametrize(
    "text",
    [
        '{"password":"ab12cd\\"ef"}',
        "PASSWORD=ab12cd(ef",
        f"Bearer {SECRET}:more",
        f"curl -u {KEY}:hunter22",
        f'{{"a":"\\ntn_{"1" * 50}"}}',
    ],
)
def test_no_value_or_escape_is_cut_in_two(text: str) -> None:
    assert redact(text) == text


@pytest.mark.usefixtures("patterns")
def test_the_users_patterns_reach_into_json() -> None:
    given = {"id": 481516, "inner": json.dumps({"who": "Müller", "a": "note: hi", "b": 1}), "price": 12}
    inner = json.dumps({"who": REDACTED, "a": REDACTED, "b": 1})
    assert json.loads(redact(json.dumps(given))) == {"id": REDACTED, "inner": inner, "price": 12}
    assert redact(f'[INFO] 481516 {REDACTED} "note: hi" stays') == f'[INFO] {REDACTED} {REDACTED} "{REDACTED}" stays'


@pytest.mark.usefixtures("patterns")
def test_json_stays_valid() -> None:
    random = Random(1)
    pieces = [
        *"\"'\\\n\t :=,né",
        "password",
        "API_KEY=",
        "Bearer ",
        "://a:",
        "@b",
        "hunter22",
        "note:",
        "481516",
        SECRET,
        KEY,
        PEM,
    ]
    for _ in range(2000):
        first, second = ("".join(random.choices(pieces, k=6)) for _ in range(2))
        text = json.dumps({"a": first, "api_key": 1.5e300, "b": json.dumps([{first: second}])})
        assert len(json.loads(json.loads(redact(text))["b"])) == 1


def test_a_step_gives_the_programs_own_exporters_no_credential(tracer: trace.Tracer) -> None:
    with (
        pytest.raises(ValueError, match="hunter22"),
        hopscope.task("Use postgres://ann:hunter22@db/shop") as task,
        hopscope.agent("dba", payload="Try hunter22") as turn,
    ):
        turn.set({"note": f"It is {SECRET}", "db.api_key": SECRET, "score": float("nan")})
        raise ValueError("hunter22 was refused")
    assert not re.search(f"hunter22|{SECRET}", task.span.to_json() + turn.span.to_json())
    assert set(turn.span.attributes["redacted"]) == {
        *("handoff.payload", "note", "db.api_key"),
        *("events.exception.message", "events.exception.stacktrace", "status.message"),
    }


def test_a_copy_of_any_span_loses_credentials_in_every_part(tracer: trace.Tracer) -> None:
    link = trace.Link(tracer.start_span("other").get_span_context(), {"why": KEY})
    attributes = {"redacted": "email", "http.request.header.x-api-key": [SECRET], "tokens": 7}
    span = tracer.start_span(f"GET /?k={KEY}", attributes=attributes, links=[link])
    span.add_event(f"got {KEY}", {"body": KEY})
    span.set_status(trace.StatusCode.ERROR, f"Bad key {KEY}")
    copy = SpanCopy(SpanCopy(span))
    assert not re.search(f"walrus77|{SECRET}", copy.to_json())
    assert copy.attributes["tokens"] == 7
    assert set(copy.attributes["redacted"]) == {
        *("email", "http.request.header.x-api-key", "name", "status.message"),
        *("events.name", "events.body", "links.why", "resource.process.command_line"),
    }


def test_each_fingerprint_is_told_once_in_headers_that_the_store_reads_whole() -> None:
    redactor_of(7).text(" ".join(f"DB_PASSWORD=hunter{number}x" for number in range(70)))
    first, second = (header.split(",") for header in new_fingerprints([7, 7]))
    assert (len(first), len(second), first[0]) == (64, 6, fingerprint("hunter0x", 7))
    assert new_fingerprints([7]) == []
