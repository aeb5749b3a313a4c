from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.quality import DisabledTls
from sayso.core.rule import Fault, rule


@rule(type="security_vulnerability", severity="medium")
def disabled_tls_check(facts: Sequence[Fact]) -> Iterator[Fault]:
    """A connection that accepts any certificate or host key.

    It is not reported under an option, such as `if insecure`.

    ## Flagged

    ```python
    import ssl

    context = ssl._create_unverified_context()
    ```

    ## Accepted

    ```python
    import ssl

    context = ssl.create_default_context()
    ```
    """
    for fact in facts:
        if isinstance(fact, DisabledTls):
            proof = ("anyone on the path can then read and change the traffic",)
            fix = "Leave the check on, and name the authority or key that you trust."
            yield Fault("the server's identity is not checked", fact.location, proof, fix)
