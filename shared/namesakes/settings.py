"""Settings: each field is the variable `NAMESAKES_<FIELD>`, which a flag overrides."""

import os
from typing import Annotated, Self

import msgspec

from namesakes.errors import NamesakesError


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """What the library needs. A shell adds its own fields in a subclass."""

    db: str = "sqlite:///namesakes.db"
    db_schema: str | None = None
    format: str | None = None
    discover: bool = False
    jobs: Annotated[int, msgspec.Meta(ge=1, le=256)] = 1
    cache_mb: Annotated[int, msgspec.Meta(ge=0)] = 100
    # Unset, these three are what the database recorded with its first page.
    method: str | None = None
    concepts: str | None = None
    ner_model: str | None = None

    @classmethod
    def load(cls, **flags: object) -> Self:
        """Read the environment, then the flags that are not None. An empty variable counts as unset."""
        values = {}
        for field in msgspec.structs.fields(cls):
            variable = f"NAMESAKES_{field.name.upper()}"
            value = flags.get(field.name)
            if value is None:
                value = os.environ.get(variable) or None
            if value is not None:
                try:
                    values[field.name] = msgspec.convert(value, field.type, strict=False)
                except msgspec.ValidationError as error:
                    raise NamesakesError(f"{variable} is not valid: {error}.") from None
        return cls(**values)

    def __repr__(self) -> str:
        return f"{type(self).__name__}(...)"  # the fields hold passwords
