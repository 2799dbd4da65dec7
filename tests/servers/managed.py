"""A broker as a cloud provider runs it: SASL over TLS, ACLs, and messages of at most 1 MB."""

import shutil
import subprocess

from aiokafka.protocol.admin import CreateAclsRequest

from tests.servers.kafka import KafkaServer
from tests.servers.process import Unavailable, free_ports

PASSWORD = "correct-horse-5521"
TOPIC, GROUP = 2, 3  # the numbers of Kafka's protocol
READ, WRITE, DESCRIBE = 3, 4, 8


class ManagedKafka(KafkaServer):
    """Users log in at `secure`: `pipeline` by SCRAM-SHA-512, `visitor` by PLAIN. They start with no rights.

    Whoever connects to `bootstrap` is the administrator.
    """

    def __init__(self, folder):
        super().__init__()
        self.secure = f"127.0.0.1:{free_ports(1)[0]}"
        self.ca_file, keystore = _certificate(folder)
        self.format_options = ["--add-scram", f"SCRAM-SHA-512=[name=pipeline,password={PASSWORD}]"]
        modules = "org.apache.kafka.common.security"
        self.properties["listeners"] += f",SASL_SSL://{self.secure}"
        self.properties |= {
            "listener.security.protocol.map": "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL",
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": keystore,
            "sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-512",
            "listener.name.sasl_ssl.plain.sasl.jaas.config": (
                f'{modules}.plain.PlainLoginModule required user_visitor="{PASSWORD}";'
            ),
            "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config": (
                f"{modules}.scram.ScramLoginModule required;"
            ),
            "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
            "super.users": "User:ANONYMOUS",
            "message.max.bytes": 1_000_000,
        }


async def allow(admin, user, operation, kind, prefix):
    prefixed, allowed = 4, 3
    request = CreateAclsRequest(kind, prefix, prefixed, f"User:{user}", "*", operation, allowed)
    response = await admin._send_request(request)
    assert response.creation_responses[0][0] == 0, response


def _certificate(folder):
    if not shutil.which("openssl"):
        raise Unavailable("install openssl")
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=test-broker "
        "-addext subjectAltName=IP:127.0.0.1 -keyout keystore.pem -out ca.pem"
    )
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    certificate, keystore = folder / "ca.pem", folder / "keystore.pem"
    keystore.write_text(keystore.read_text() + certificate.read_text())
    return certificate, keystore
