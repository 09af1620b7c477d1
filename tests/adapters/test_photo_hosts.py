"""Every server here is on loopback, and every name is answered by the test."""

import asyncio
import socket
import ssl
from datetime import UTC, datetime, timedelta

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Server
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from yarl import URL

from adapters import photo_hosts
from core.mailbox.channel import DownloadFailed
from tests.standins.photo_host import FakePhotoHost

DAY = timedelta(days=1)


def to_loopback(host, port, *_, **__):
    return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", ("127.0.0.1", port))]


@pytest.mark.parametrize(
    "address",
    [
        "http://shop.example/a.jpg",
        "ftp://shop.example/a.jpg",
        "https://user:word@shop.example/a.jpg",
        "https://127.0.0.1/a.jpg",
        "https://127.1/a.jpg",
        "https://2130706433/a.jpg",
        "https://[::ffff:7f00:1]/a.jpg",
        "https://１２７.0.0.1/a.jpg",
        "/a.jpg",
    ],
)
def test_only_https_to_a_named_host_may_be_public(address):
    assert not photo_hosts.may_be_public(URL(address))
    assert photo_hosts.may_be_public(URL("https://متجر.example/طرحة.jpg"))


def test_private_addresses_are_known_however_they_are_wrapped():
    private = "127.0.0.1 10.0.0.1 169.254.0.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fd00::1 fe80::1%1"
    wrapped = "::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: ::a00:1"
    assert list(filter(photo_hosts.is_public, f"{private} {wrapped}".split())) == []
    assert all(map(photo_hosts.is_public, ("41.33.0.1", "2c0f:fc88::1")))


async def test_nothing_private_is_reached_but_the_linked_store(monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", to_loopback)
    async with FakePhotoHost() as store, FakePhotoHost() as private:
        by_name = f"https://photos.example:{URL(private.url).port}/a.jpg"
        store.files = {
            "طرحة.jpg": b"photo",
            "moved": web.HTTPFound("/طرحة.jpg"),
            "away": web.HTTPFound(f"{private.url}/a.jpg"),
            "renamed": web.HTTPFound(by_name),
        }
        assert await photo_hosts.download(f"{store.url}/moved", store_url=store.url) == b"photo"
        for address, why in {
            f"{private.url}/a.jpg": "not HTTPS",
            f"{store.url}/away": "not HTTPS",
            by_name: "not public",
            f"{store.url}/renamed": "not public",
        }.items():
            with pytest.raises(DownloadFailed, match=why):
                await photo_hosts.download(address, store_url=store.url)
        assert private.asked == []


async def test_a_public_host_needs_a_certificate_for_its_name(monkeypatch, tmp_path):
    key = ec.generate_private_key(ec.SECP256R1())
    name, now = x509.Name.from_rfc4514_string("CN=photos.example"), datetime.now(UTC)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - DAY, now + DAY)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("photos.example")]), False)
        .sign(key, SHA256())
    )
    private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    (pem := tmp_path / "host.pem").write_bytes(certificate.public_bytes(Encoding.PEM) + private)
    serving = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    serving.load_cert_chain(pem)
    trusting = ssl.create_default_context(cafile=pem)
    monkeypatch.setattr("aiohttp.connector._SSL_CONTEXT_VERIFIED", trusting)
    monkeypatch.setattr(socket, "getaddrinfo", to_loopback)
    monkeypatch.setattr(photo_hosts, "is_public", lambda host: host == "127.0.0.1")
    host, app = FakePhotoHost(), web.Application()
    host.files["a.jpg"] = b"photo"
    app.add_routes(host.routes())
    server = Server(app)
    await server.start_server(ssl=serving)
    async with server:
        path = f"{server.port}/a.jpg"
        photo = await photo_hosts.download(f"https://photos.example:{path}", store_url=None)
        with pytest.raises(DownloadFailed, match="Certificate"):
            await photo_hosts.download(f"https://other.example:{path}", store_url=None)
    assert photo == b"photo" and host.asked == ["a.jpg"]


async def test_a_download_is_bounded(monkeypatch):
    async with FakePhotoHost() as store:
        store.files = {"huge": bytes(photo_hosts.MOST_BYTES + 1), "loop": web.HTTPFound("/loop")}
        for name, why in {"huge": "over", "loop": "too often", "missing": "404"}.items():
            with pytest.raises(DownloadFailed, match=why):
                await photo_hosts.download(f"{store.url}/{name}", store_url=store.url)
        monkeypatch.setattr(photo_hosts, "SECONDS", 0.05)
        store.held["slow"] = asyncio.Event()
        with pytest.raises(DownloadFailed, match="Timeout"):
            await photo_hosts.download(f"{store.url}/slow", store_url=store.url)
        store.held["slow"].set()
