"""How every client connects to Kafka, and one line for each way in which that fails."""

import asyncio
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from aiokafka import errors
from aiokafka.conn import collect_hosts, create_conn
from aiokafka.helpers import create_ssl_context

from namesakes.errors import NamesakesError, Outage
from namesakes_services.kafka.settings import KafkaSettings

_CONNECT_MS = 10_000


def client_options(settings: KafkaSettings) -> dict[str, Any]:
    """The keyword arguments that aiokafka's producer, consumer and admin client share."""
    return {"bootstrap_servers": _servers(settings), "client_id": "namesakes", **_security(settings)}


async def check_connection(settings: KafkaSettings) -> None:
    """aiokafka reports a wrong password, a bad certificate and a closed port alike. This names the cause."""
    security = _security(settings)
    failure = ""
    for host, port, _ in collect_hosts(_servers(settings)):
        try:
            connection = await create_conn(host, port, request_timeout_ms=_CONNECT_MS, **security)
        except errors.SaslAuthenticationFailed:
            raise NamesakesError(
                "Kafka refused the login. Check NAMESAKES_KAFKA_USERNAME and NAMESAKES_KAFKA_PASSWORD."
            ) from None
        except (errors.UnsupportedSaslMechanismError, errors.IllegalSaslStateError):
            raise NamesakesError(
                f"This port takes no {settings.kafka_mechanism} login. Check NAMESAKES_KAFKA_MECHANISM."
            ) from None
        except ssl.SSLCertVerificationError as error:
            raise NamesakesError(
                f"Kafka's certificate is not trusted ({error.verify_message}). Check NAMESAKES_KAFKA_CA_FILE."
            ) from None
        except (errors.KafkaError, ssl.SSLError, ConnectionResetError):
            failure = "it closed the connection. Check the port and NAMESAKES_KAFKA_TLS"
        except ConnectionRefusedError:
            failure = "nothing listens there"
        except OSError as error:
            failure = str(error) or "no answer"
        else:
            await asyncio.wait([connection.close()])
            return
    raise Outage(f"Cannot reach Kafka at {settings.kafka}: {failure}.")


@contextmanager
def kafka_errors() -> Iterator[None]:
    """Turn the client's errors into an Outage, if they may pass, or else a NamesakesError."""
    try:
        yield
    except errors.TopicAuthorizationFailedError as error:
        raise NamesakesError(f"Kafka denies this user the topic {error.args[0]}.") from None
    except errors.GroupAuthorizationFailedError as error:
        raise NamesakesError(f"Kafka denies this user the consumer group {error.args[0]}.") from None
    except errors.KafkaError as error:
        may_pass = error.retriable or isinstance(error, errors.KafkaTimeoutError)
        raise (Outage if may_pass else NamesakesError)(f"Kafka failed: {error}") from None


def _servers(settings: KafkaSettings) -> list[str]:
    if not settings.kafka:
        raise NamesakesError(
            "Set NAMESAKES_KAFKA or --kafka to the bootstrap servers, such as localhost:9092."
        )
    servers = settings.kafka.replace(",", " ").split()
    try:
        sound = servers and all(0 < port < 65536 for _, port, _ in collect_hosts(servers))
    except ValueError:
        sound = False
    if not sound or "/" in settings.kafka or "@" in settings.kafka:  # not quoted, as it may hold a password
        raise NamesakesError("NAMESAKES_KAFKA (--kafka) must be HOST:PORT, or several with commas between.")
    return servers


def _security(settings: KafkaSettings) -> dict[str, Any]:
    username, password, tls = settings.kafka_username, settings.kafka_password, settings.kafka_tls
    if bool(username) != bool(password):
        raise NamesakesError("Set both NAMESAKES_KAFKA_USERNAME and NAMESAKES_KAFKA_PASSWORD, or neither.")
    if tls is None:
        tls = bool(password or settings.kafka_ca_file or settings.kafka_cert_file)
    return {
        "security_protocol": ("SASL_" if password else "") + ("SSL" if tls else "PLAINTEXT"),
        "ssl_context": _tls(settings) if tls else None,
        "sasl_mechanism": settings.kafka_mechanism,
        "sasl_plain_username": username,
        "sasl_plain_password": password,
    }


def _tls(settings: KafkaSettings) -> Any:
    try:
        return create_ssl_context(
            cafile=settings.kafka_ca_file, certfile=settings.kafka_cert_file, keyfile=settings.kafka_key_file
        )
    except OSError as error:
        raise NamesakesError(
            f"Cannot load NAMESAKES_KAFKA_CA_FILE, _CERT_FILE or _KEY_FILE as PEM: {error.strerror}."
        ) from None
