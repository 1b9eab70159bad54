"""The key that a cluster's scheduler, workers and drivers show each other, through Dask's mutual TLS."""

import contextlib
import os
import shlex
import ssl
import tempfile
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from distributed import Security

from .errors import ClusterError, say

Role = Literal["scheduler", "worker", "client"]


@dataclass(frozen=True)
class Key:
    """Who holds the key may run code on the cluster in any role, so all roles share one."""

    named: Path | None

    @property
    def path(self) -> Path:
        folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
        return self.named.expanduser() if self.named else folder / "plyforge" / "cluster.pem"

    def make(self) -> None:
        """Leaves whatever is there already."""
        path = self.path
        if os.path.lexists(path):
            return
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # The draft is private from the start. A link, unlike a rename, replaces nothing that came meanwhile.
            with tempfile.NamedTemporaryFile(dir=path.parent) as draft, contextlib.suppress(FileExistsError):
                draft.write(_new_key())
                draft.flush()
                os.fsync(draft.fileno())
                os.link(draft.name, path)
                say(f"made the key {path}; copy it to each machine of the cluster, and let no one else read it")
        except OSError as error:
            raise ClusterError(f"cannot make the key {path}: {error.strerror}") from error

    def security(self, role: Role) -> Security:
        """A cluster with certificates of its own names them in Dask's configuration."""
        configured = Security(require_encryption=True)
        files = configured.get_tls_config_for_role(role)
        if not self.named and files["ca_file"] and files["cert"]:
            return configured
        if role == "scheduler":
            self.make()
        return self.read(role)

    def read(self, role: Role) -> Security:
        path = self.path
        if not path.is_file():
            raise ClusterError(f"there is no key file {path}; copy the scheduler's there, or name it with --key")
        files = dict.fromkeys(("tls_ca_file", f"tls_{role}_cert", f"tls_{role}_key"), str(path))
        security = Security(require_encryption=True, tls_min_version=ssl.TLSVersion.TLSv1_3, **files)
        try:
            security.get_connection_args(role)
        except ssl.SSLError as error:
            raise ClusterError(f"{path} is not a cluster's key, or is damaged") from error
        except OSError as error:
            raise ClusterError(f"cannot read the key {path}: {error.strerror}") from error
        if path.stat().st_mode & 0o077:
            raise ClusterError(f"the key {path} is open to other users; run: chmod 600 {shlex.quote(str(path))}")
        return security


def _new_key() -> bytes:
    """A private key and its own certificate. Dask's `Security.temporary` would expire, and needs clocks that agree."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "plyforge-cluster")])
    certificate = x509.CertificateBuilder(
        issuer_name=name,
        subject_name=name,
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=datetime(2000, 1, 1),
        not_valid_after=datetime(9999, 12, 31),
    ).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return secret + certificate.public_bytes(pem)
