"""A broker as a platform team runs it: TLS, SCRAM or client certificates, and rights only where they are granted."""

from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

from confluent_kafka import admin
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from deploy.local.kafka import Kafka
from deploy.local.server import HOST, free_port

PASSWORD = "the-brokers-password"


def write_identity(path, name):
    """A self-signed certificate for loopback and `name` at `path`, with its key beside it and the two together."""
    key, subject = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string(f"CN={name}")
    today, day = datetime.now(UTC), timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), 1, today - day, today + day)
        .add_extension(
            x509.SubjectAlternativeName([x509.IPAddress(ip_address(HOST)), x509.DNSName(name)]), critical=False
        )
        .sign(key, hashes.SHA256())
        .public_bytes(serialization.Encoding.PEM)
    )
    secret = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    path.write_bytes(certificate)
    path.with_suffix(".key").write_bytes(secret)
    path.with_suffix(".both").write_bytes(secret + certificate)
    return path


class SecuredKafka(Kafka):
    """`bootstrap` is its operator's own listener. Runjury is told only of `scram` or `mutual`."""

    def _settings(self):
        self.scram, self.mutual = f"{HOST}:{free_port()}", f"{HOST}:{free_port()}"
        self.certificate = write_identity(self.folder / "broker.pem", "broker")
        self.client_certificate = write_identity(self.folder / "client.pem", "runjury")
        plain = super()._settings()
        return plain | {
            "listeners": f"{plain['listeners']},SASL_SSL://{self.scram},SSL://{self.mutual}",
            "listener.security.protocol.map": f"{plain['listener.security.protocol.map']},SASL_SSL:SASL_SSL,SSL:SSL",
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": self.certificate.with_suffix(".both"),
            "ssl.truststore.type": "PEM",
            "ssl.truststore.location": self.client_certificate,
            "ssl.principal.mapping.rules": "RULE:^CN=(.*)$/$1/",
            "listener.name.ssl.ssl.client.auth": "required",
            "sasl.enabled.mechanisms": "SCRAM-SHA-256,SCRAM-SHA-512,OAUTHBEARER",
            "listener.name.sasl_ssl.oauthbearer.sasl.jaas.config": (
                "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required;"
            ),
            **{
                f"listener.name.sasl_ssl.scram-sha-{bits}.sasl.jaas.config": (
                    "org.apache.kafka.common.security.scram.ScramLoginModule required;"
                )
                for bits in (256, 512)
            },
            "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
            "super.users": "User:ANONYMOUS",
        }

    def add_user(self, name):
        operator = self._operator()
        for mechanism in (admin.ScramMechanism.SCRAM_SHA_256, admin.ScramMechanism.SCRAM_SHA_512):
            credential = admin.UserScramCredentialUpsertion(
                name, admin.ScramCredentialInfo(mechanism, 4096), PASSWORD.encode()
            )
            operator.alter_user_scram_credentials([credential])[name].result(60)

    def grant(self, user, kind, prefix, *rights):
        operator = self._operator()
        bindings = [admin.AclBinding(kind, prefix, "PREFIXED", f"User:{user}", "*", one, "ALLOW") for one in rights]
        for done in operator.create_acls(bindings).values():
            done.result(60)

    def _operator(self):
        return admin.AdminClient({"bootstrap.servers": self.bootstrap, "enable.metrics.push": False})
