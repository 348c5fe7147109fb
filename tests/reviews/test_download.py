import gzip
import hashlib
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from pipeline.commands.download import download
from pipeline.config.load import settings_from
from pipeline.errors import UserError
from pipeline.reviews.read import read_reviews

CONTENT = b"product/productId: B1\nreview/score: 5.0\nreview/text: Good tea\n\n" * 3
PACKED, MD5 = gzip.compress(CONTENT), hashlib.md5(CONTENT).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(404 if self.path == "/gone" else 200)
        self.send_header("Content-Length", str(len(PACKED)))
        self.end_headers()
        self.wfile.write(PACKED[:20] if self.path == "/cut" else PACKED)


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_verified_file_is_saved_once(server, tmp_path):
    assert download(tmp_path, server, MD5).read_bytes() == PACKED
    assert download(tmp_path, f"{server}/gone", MD5).read_bytes() == PACKED
    assert names(tmp_path) == ["finefoods.txt.gz"]


def test_a_mismatch_is_kept_under_another_name_and_can_be_read(server, tmp_path):
    for _ in range(2):
        with pytest.raises(UserError, match=r"make DATA=.*\.unverified"):
            download(tmp_path, server, "0" * 32)
    assert names(tmp_path) == ["finefoods.txt.gz.2.unverified", "finefoods.txt.gz.unverified"]
    assert read_reviews(tmp_path / "finefoods.txt.gz.unverified", settings_from({}).input).rows_read == 3


def test_the_users_file_is_not_overwritten(server, tmp_path):
    (tmp_path / "finefoods.txt.gz").write_bytes(b"mine")
    with pytest.raises(UserError, match="already there"):
        download(tmp_path, server, MD5)
    assert (tmp_path / "finefoods.txt.gz").read_bytes() == b"mine"


@pytest.mark.parametrize("path", ["/gone", "/cut"])
def test_a_failed_download_leaves_nothing(server, tmp_path, path):
    with pytest.raises(UserError, match="download failed"):
        download(tmp_path, server + path, MD5)
    assert names(tmp_path) == []
