"""Coverage counts, unverified answers and sessions. Older rows have no counts, and get none."""

from alembic import op
from sqlalchemy import BigInteger, Column, Float, Integer, Text, column, func, table, update

revision = "0002"
down_revision = "0001"

_FIELD = '"sources":'
_EMPTY = f"{_FIELD}[]"


def upgrade() -> None:
    for name in ("confirmed", "refuted", "unknown"):
        op.add_column("interactions", Column(name, Integer))
    op.add_column("daily", Column("unverified", BigInteger, nullable=False, server_default="0"))
    op.create_table(
        "sessions",
        Column("digest", Text, primary_key=True),
        Column("expires_at", Float, nullable=False),
    )
    _null_empty_sources()


def _null_empty_sources() -> None:
    """An empty list stood for "none were given", and has come to mean "some were expected"."""
    cases = table("cases", body := column("body", Text))
    find = func.strpos if op.get_bind().dialect.name == "postgresql" else func.instr
    # The first match is the case's own field: only later ones, such as `expect`, hold free JSON.
    at = find(body, f"{_FIELD}[", type_=Integer)
    before = func.substr(body, 1, at - 1, type_=Text)
    after = func.substr(body, at + len(_EMPTY), type_=Text)
    is_empty = func.substr(body, at, len(_EMPTY)) == _EMPTY
    op.execute(update(cases).where(is_empty).values(body=before + f"{_FIELD}null" + after))
