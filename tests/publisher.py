"""A stand-in for the publisher of a corpus."""

import hashlib
import io
import os
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from unittest import mock

from xemo import __version__
from xemo.corpus.public import PublicCorpus


@contextmanager
def publisher(files, faults=None, ranges=None, resumes=True):
    """A server on loopback that offers {name: content} as a zip; gives it as a public corpus.

    Each request takes one of `faults`, which is "break" or the Retry-After of a 429, and adds to `ranges`.
    """
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if ranges is not None:
                ranges.append(self.headers["Range"])
            fault, content = faults.pop(0) if faults else None, packed.getvalue()
            first = int(self.headers.get("Range", "0").strip("bytes=-")) if resumes else 0
            if self.headers["User-Agent"] != f"XEmo/{__version__}":
                return self.send_error(403)
            if self.path != "/corpus.zip":
                return self.send_error(404)
            if first >= len(content):
                return self.send_error(416)
            if fault not in (None, "break"):
                self.send_response(429)
                self.send_header("Retry-After", fault)
                return self.end_headers()
            self.send_response(206 if first else 200)
            self.send_header("Content-Length", len(content) - first)
            if first:
                self.send_header("Content-Range", f"bytes {first}-{len(content) - 1}/{len(content)}")
            self.end_headers()
            return self.wfile.write(content[first : first + 1000 if fault else None])

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server, mock.patch.dict(os.environ, no_proxy="127.0.0.1"):
        thread = threading.Thread(target=server.serve_forever, args=[0.02])
        thread.start()
        url = f"http://127.0.0.1:{server.server_port}/corpus.zip"
        checksum = f"md5:{hashlib.md5(packed.getvalue()).hexdigest()}"
        try:
            yield PublicCorpus("Tiny", "German", len(files), 1, "CC0 1.0", "Free.", "Us", url, checksum)
        finally:
            server.shutdown()
            thread.join()
