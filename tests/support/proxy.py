"""Real nginx on loopback, configured as the manual says, with a certificate made for the test."""

import os
import re
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.commands import wait_until

NGINX = shutil.which("nginx", path=f"{os.environ.get('PATH', '')}{os.pathsep}/usr/sbin")
MANUAL = Path(__file__).parents[2] / "docs/guides/server.md"
HOST = "127.0.0.2"  # on loopback, and yet a name that the server knows only through --url

needs_nginx = pytest.mark.skipif(
    not NGINX and not os.environ.get("CI"), reason="nginx is not installed"
)


def free_url():
    with socket.create_server((HOST, 0)) as listener:
        return f"https://{HOST}:{listener.getsockname()[1]}"


@contextmanager
def proxying(url, server_url, folder):
    """Yields the file of the certificate, which a client must be told to trust."""
    key, certificate = folder / "privkey.pem", folder / "fullchain.pem"
    request = "openssl req -x509 -nodes -days 1 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1"
    names = ["-subj", f"/CN={HOST}", "-addext", f"subjectAltName=IP:{HOST}"]
    files = ["-keyout", key, "-out", certificate]
    subprocess.run([*request.split(), *names, *files], check=True, capture_output=True)

    (site,) = re.findall(r"```nginx\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    for theirs, ours in {
        "listen 443": f"listen {url.removeprefix('https://')}",
        "/etc/letsencrypt/live/poker.example.org": str(folder),
        "http://127.0.0.1:8000": server_url,
    }.items():
        assert theirs in site
        site = site.replace(theirs, ours)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}}\n"
        f"http {{ access_log off; {scratch}\n{site} }}"
    )
    with subprocess.Popen([NGINX, "-e", "stderr", "-c", folder / "nginx.conf"]) as nginx:
        try:
            wait_until(lambda: nginx.poll() is not None or (folder / "nginx.pid").exists())
            assert nginx.poll() is None
            yield certificate
        finally:
            nginx.terminate()
