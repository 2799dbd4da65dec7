"""What the routes take from a request."""

from typing import Annotated

from fastapi import Depends, Query, Request

from namesakes.store.database import Database


async def _database(request: Request) -> Database:
    db: Database = request.app.state.db
    return db


async def _user(request: Request) -> str | None:
    user: str | None = request.user
    return user


Db = Annotated[Database, Depends(_database)]
User = Annotated[str | None, Depends(_user)]
Limit = Annotated[int, Query(ge=1, le=200)]
Offset = Annotated[int, Query(ge=0)]
