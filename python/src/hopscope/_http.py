from collections.abc import Mapping
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener


def post(url: str, body: bytes, headers: Mapping[str, str], timeout: float) -> int:
    """Gives the reply's status. It uses no proxy, which would be shown every prompt."""
    try:
        with build_opener(ProxyHandler({})).open(Request(url, body, dict(headers)), timeout=timeout) as reply:
            return int(reply.status)
    except HTTPError as refusal:
        refusal.close()
        return refusal.code
