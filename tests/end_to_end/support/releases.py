"""Serves releases on loopback: as a forge, and as a proxy that answers in place of GitHub.com."""

import hashlib
import http.server
import platform
import re
import shutil
import ssl
import subprocess
import threading
from urllib.parse import urlsplit

from .tools import BIN, PROJECT, need

TAG = "v" + re.search(r"project\(benchgate VERSION (\S+)", (PROJECT / "CMakeLists.txt").read_text())[1]
ARCHIVE = f"/tools/benchgate/releases/download/{TAG}/benchgate-linux-{platform.machine()}.tar.gz"


def packed(folder):
    """The benchgate under test, as a release's archive."""
    need(shutil.which("patchelf"), "no patchelf")
    subprocess.run([PROJECT / "ci/release", folder / "archive", BIN.parent], check=True)
    return (folder / "archive").read_bytes()


class Handler(http.server.BaseHTTPRequestHandler):
    def do_CONNECT(self):
        self.send_response(200)
        self.end_headers()
        with self.server.tls.wrap_socket(self.connection, server_side=True) as tunnel:
            Handler(tunnel, self.client_address, self.server)

    def do_GET(self):
        host = self.headers["Host"]
        self.server.hosts.add(host)
        body = self.server.files.get((host, self.path))
        self.send_response(404 if body is None else 200)
        self.send_header("Content-Length", str(len(body or b"")))
        self.end_headers()
        self.wfile.write(body or b"")

    def log_message(self, *_):
        pass


class Releases(http.server.ThreadingHTTPServer):
    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.hosts = {}, set()
        certificate, key = folder / "releases.crt", folder / "releases.key"
        making = (
            "openssl req -x509 -nodes -newkey ed25519 -subj /CN=test -addext subjectAltName=DNS:github.com"
        )
        subprocess.run(
            [*making.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True
        )
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.load_cert_chain(certificate, key)
        # Every https request ends here, so none can leave the machine.
        self.environment = {"https_proxy": self.url, "CURL_CA_BUNDLE": str(certificate)}
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def put(self, forge, path, body):
        self.files[urlsplit(forge).netloc, path] = body

    def publish(self, forge, archive):
        """Returns its checksum."""
        checksum = hashlib.sha256(archive).hexdigest()
        self.put(forge, ARCHIVE, archive)
        self.put(forge, ARCHIVE + ".sha256", f"{checksum}  {ARCHIVE.rpartition('/')[2]}\n".encode())
        return checksum
