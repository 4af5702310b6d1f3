"""Downloading a file, or a range of its bytes, with resumption and a checksum."""

import hashlib
import math
import ssl
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import urlsplit

import requests
import truststore
import urllib3
from requests.adapters import HTTPAdapter

from xemo import __version__
from xemo.language import tr
from xemo.progress import Progress
from xemo.system.parallel import cancellable

RETRIES = 4
BACKOFF_SECONDS = 0.5


class DownloadFailed(Exception):
    """A download could not be completed. The message is a clause that says why, in plain words."""


@dataclass(frozen=True)
class Download:
    """A file, or a range of its bytes, to be fetched over HTTP."""

    url: str
    size: int
    """The number of bytes. It must be exact for a range, but for a whole file only scales the progress."""
    checksum: str | None = None
    """The expected hash after its algorithm's name, such as `md5:…` or `sha256:…`."""
    start: int | None = None
    """The offset at which the range starts, or None for the whole file."""
    most_bytes: float = math.inf
    """The size beyond which a whole file is refused."""
    patience: float = 10
    """The number of seconds to wait for a silent server."""

    def save(self, path: Path, progress: Progress) -> None:
        """Download to `path`, resuming from whatever an earlier run left there.

        If the result does not match the checksum, the download starts afresh once.
        """
        for _ in range(2):
            # Closed from this thread, so that a transfer that Cancel left behind can write no more.
            with path.open("a+b") as file:
                cancellable(lambda: self._complete(file, progress), progress)
            if cancellable(lambda: self._matches_checksum(path), progress):
                return
            path.unlink()
        raise DownloadFailed(tr("what arrived does not match its checksum"))

    def _matches_checksum(self, path: Path) -> bool:
        if self.checksum is None:
            return True
        name, _, expected = self.checksum.partition(":")
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, lambda: hashlib.new(name, usedforsecurity=False))
        return digest.hexdigest() == expected

    def _complete(self, file: BinaryIO, progress: Progress) -> None:
        """Fetch the bytes that the file still lacks, and reconnect as long as each attempt gains some."""
        host, under_way = self.url, False
        while (held := file.tell()) < self.size or self.start is None:
            progress.check()
            try:
                host = urlsplit(self.url).hostname or host
                with requests.Session() as session:
                    adapter = _SystemTrust(max_retries=_retry_policy(under_way, held / self.size, progress))
                    for scheme in ("http://", "https://"):
                        session.mount(scheme, adapter)
                    self._append(session, host, file, progress)
                return
            except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError) as error:
                if file.tell() <= held:
                    raise DownloadFailed(_reason(error).format(host)) from error
                under_way = True

    def _append(self, session: requests.Session, host: str, file: BinaryIO, progress: Progress) -> None:
        """Request the missing bytes once, and append them to the file."""
        whole, first = self.start is None, (self.start or 0) + file.tell()
        # Zenodo refuses the library's own user agent.
        headers = {"User-Agent": f"XEmo/{__version__}", "Accept-Encoding": "identity"}
        if first or not whole:
            headers["Range"] = f"bytes={first}-{'' if self.start is None else self.start + self.size - 1}"
        with session.get(self.url, headers=headers, stream=True, timeout=self.patience) as reply:
            if whole and first and reply.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                return  # It is all here already.
            if reply.status_code == HTTPStatus.TOO_MANY_REQUESTS:
                raise DownloadFailed(tr("{} has had too many requests, and asks you to wait").format(host))
            if not reply.ok:
                raise DownloadFailed(tr("{} answered with error {}").format(host, reply.status_code))
            if whole and reply.status_code == HTTPStatus.OK:
                file.truncate(file.seek(0))  # This server cannot resume.
            elif not reply.headers.get("Content-Range", "").startswith(f"bytes {first}-"):
                raise DownloadFailed(
                    tr("{} sent something else; this network may want you to log in").format(host)
                )
            most = self.most_bytes if whole else self.size
            while chunk := reply.raw.read1(2**18):
                if file.tell() + len(chunk) > most:
                    file.truncate(0)
                    raise DownloadFailed(tr("it is over the limit of {:,.0f} MB").format(most / 1e6))
                file.write(chunk)
                progress.update(min(1, file.tell() / self.size))
        if not whole and file.tell() < self.size:
            raise urllib3.exceptions.ProtocolError


class _SystemTrust(HTTPAdapter):
    """An adapter that trusts the system's certificates, since the library's lack those an employer adds."""

    def build_connection_pool_key_attributes(self, *arguments: Any, **named: Any) -> Any:
        host, _ = super().build_connection_pool_key_attributes(*arguments, **named)
        return host, {"ssl_context": truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)}

    def cert_verify(self, *arguments: Any, **named: Any) -> None:
        """Do nothing, since the SSL context verifies. This step would add the library's certificates."""


def _retry_policy(under_way: bool, done: float, progress: Progress) -> urllib3.Retry:
    """Return a policy for retries whose waits can be cancelled.

    A busy server is always retried, and a failed connection only once the download is `under_way`.
    """

    class Waiting(urllib3.Retry):
        def sleep(self, response: urllib3.BaseHTTPResponse | None = None) -> None:
            seconds = self.get_backoff_time()
            if response:
                with suppress(urllib3.exceptions.InvalidHeader):
                    seconds = self.get_retry_after(response) or seconds
                progress.update(min(1, done), tr("The server is busy; waiting {:.0f} s").format(seconds))
            progress.cancel.wait(seconds)
            progress.check()

    faults = RETRIES if under_way else 0  # Having no network is reported at once.
    return Waiting(
        RETRIES,
        connect=faults,
        read=faults,
        other=0,
        status_forcelist=(429, 500, 502, 503, 504),
        backoff_factor=BACKOFF_SECONDS,
        raise_on_status=False,
    )


def _reason(error: BaseException) -> str:
    """Return a plain reason for a network error, with {} in the place of the host's name."""
    causes = [error]
    while cause := causes[-1].__cause__ or causes[-1].__context__:
        causes.append(cause)
    for kind, reason in (
        (ssl.SSLCertVerificationError, tr("this computer does not trust the certificate of {}")),
        (TimeoutError, tr("{} does not answer")),
        (urllib3.exceptions.ProtocolError, tr("the connection to {} broke")),
    ):
        if any(isinstance(cause, kind) for cause in causes):
            return reason
    return tr("there is no network connection to {}")
