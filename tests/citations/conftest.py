from citation_fixtures import check, services  # noqa: F401
from workspace import write  # noqa: F401
