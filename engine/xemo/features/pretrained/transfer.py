"""One HTTP range request that can be cancelled at any moment, even while it looks up a name."""

import ssl
import time
from collections.abc import Generator
from contextlib import suppress
from http import HTTPStatus
from http.client import HTTPException
from queue import Empty, Full, Queue
from threading import Event, Thread
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

import truststore

from xemo.language import tr
from xemo.progress import Progress

_GLANCE_SECONDS = 0.1


class TransferFailed(Exception):
    """Its message is a clause that says why, in plain words."""


def fetch_range(url: str, start: int, stop: int, patience: float, progress: Progress) -> Generator[bytes]:
    """Yield exactly the bytes from `start` up to `stop`; fail after `patience` seconds with none."""
    arrivals: Queue[bytes | TransferFailed] = Queue(maxsize=16)
    abandoned = Event()

    def pump() -> None:
        for arrival in _receive(url, start, stop, patience):
            while not abandoned.is_set():
                with suppress(Full):
                    arrivals.put(arrival, timeout=_GLANCE_SECONDS)
                    break
            else:
                return

    Thread(target=pump, name="encoder download", daemon=True).start()
    try:
        missing, heard = stop - start, time.monotonic()
        while missing:
            progress.check()
            try:
                arrival = arrivals.get(timeout=_GLANCE_SECONDS)
            except Empty:
                if time.monotonic() - heard > patience:
                    raise TransferFailed(tr("{} does not answer").format(urlsplit(url).hostname)) from None
                continue
            if isinstance(arrival, TransferFailed):
                raise arrival
            yield arrival
            missing, heard = missing - len(arrival), time.monotonic()
    finally:
        abandoned.set()


def _receive(url: str, start: int, stop: int, patience: float) -> Generator[bytes | TransferFailed]:
    host, span = url, f"{start}-{stop - 1}"
    try:
        host = urlsplit(url).hostname or url
        request = Request(url, headers={"Range": f"bytes={span}", "User-Agent": "xemo"})
        # The system's certificates, which a packaged Python does not otherwise find.
        with urlopen(
            request, timeout=patience, context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        ) as reply:
            sent = reply.headers.get("Content-Range", "")
            if reply.status != HTTPStatus.PARTIAL_CONTENT or not sent.startswith(f"bytes {span}/"):
                yield TransferFailed(
                    tr("{} sent something else; this network may want you to log in").format(host)
                )
                return
            while start < stop and (chunk := reply.read1(min(1 << 18, stop - start))):
                start += len(chunk)
                yield chunk
        if start < stop:
            yield TransferFailed(tr("the connection to {} broke").format(host))
    except HTTPError as refusal:
        refusal.close()
        yield TransferFailed(tr("{} answered with error {}").format(host, refusal.code))
    except (OSError, HTTPException, ValueError) as error:
        untrusted = isinstance(getattr(error, "reason", None), ssl.SSLCertVerificationError)
        yield TransferFailed(
            tr("this computer does not trust the certificate of {}").format(host)
            if untrusted
            else tr("there is no network connection to {}").format(host)
        )
