"""Kafka's settings, topics, readers and writers. Nothing here imports Faust."""

import logging

# A command reports a failure in one line of its own; only a worker shows the client's log.
logging.getLogger("aiokafka").addHandler(logging.NullHandler())
