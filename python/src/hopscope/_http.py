from collections.abc import Mapping
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

# A proxy would be shown every prompt.
_opener = build_opener(ProxyHandler({}))


def post(url: str, body: bytes, headers: Mapping[str, str], timeout: float) -> int:
    """Gives the reply's status."""
    try:
        with _opener.open(Request(url, body, dict(headers)), timeout=timeout) as reply:
            return int(reply.status)
    except HTTPError as refusal:
        refusal.close()
        return refusal.code
