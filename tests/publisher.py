"""A stand-in for the publisher of a corpus."""

import hashlib
import io
import os
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from unittest import mock

from xemo.corpus.public import PublicCorpus


@contextmanager
def publisher(files):
    """A server on loopback that offers {name: content} as a zip; gives it as a public corpus."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path == "/corpus.zip" else 404)
            self.end_headers()
            self.wfile.write(packed.getvalue())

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
