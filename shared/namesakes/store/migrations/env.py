"""Alembic's entry point. `namesakes.store.schema.migrate` supplies the connection and its transaction."""

from alembic import context

from namesakes.store.schema import version

context.configure(connection=context.config.attributes["connection"], version_table=version.name)
context.run_migrations()
