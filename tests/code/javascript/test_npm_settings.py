"""npm's own rules for its settings and its tokens."""

import pytest

from sayso.core.cache import Cache
from sayso.core.errors import UnavailableError
from sayso.core.http import Http
from sayso.packages.npm.client import Npm


@pytest.fixture
def client(own_npm, own_home, tmp_path, monkeypatch):
    """Opens a client whose user has these lines in `.npmrc`."""
    http = Http(5, False)
    monkeypatch.setenv("NPM_CONFIG_USERCONFIG", str(tmp_path / "npmrc"))
    for name in ("globalconfig", "prefix"):
        for variable in (f"npm_config_{name}", f"NPM_CONFIG_{name.upper()}"):
            monkeypatch.delenv(variable, raising=False)

    def client(*lines):
        (tmp_path / "npmrc").write_text("\n".join(lines))
        return Npm(http, Cache(str(own_home)))

    yield client
    http.close()


def test_a_token_serves_for_archives_elsewhere_on_the_registrys_host(own_npm, client):
    own_npm.token = "hunter2"
    own_npm.fail(lambda handler: own_npm.serve(handler, "/group"), "/group/")
    group = f"{own_npm.url}group/"
    npm = client(f"@example-kit:registry={group}", f"{group[5:]}:_authToken=hunter2")
    assert npm.find("@example-kit/list", "").manifest["name"] == "@example-kit/list"
    with pytest.raises(UnavailableError, match="refused access"):
        npm.find("ms", "")


def test_a_token_comes_before_a_password(own_npm, client):
    own_npm.token, host = "hunter2", own_npm.url[5:]
    assert client(f"{host}:_authToken=hunter2", f"{host}:_auth=b2xkOm9sZA==").find("ms", "")


def test_an_unset_variable_sends_no_private_name_to_the_main_registry(own_npm, client):
    npm = client("@secret:registry=${NOT_SET}", f"{own_npm.url[5:]}:_authToken=${{NOT_SET}}")
    with pytest.raises(UnavailableError):
        npm.find("@secret/auth", "")
    assert not own_npm.asked_about("secret")
    assert npm.find("ms", "")
    assert not any("Authorization" in request.headers for request in own_npm.requests)


def test_the_users_prefix_says_where_the_global_file_is(client, tmp_path):
    (tmp_path / "etc").mkdir()
    (tmp_path / "etc/npmrc").write_text("@ours:registry=https://npm.test/")
    assert client(f"prefix={tmp_path}").address_for("@ours/auth") == "https://npm.test/"


def test_a_file_name_that_windows_refuses_is_left_out(own_npm, client):
    own_npm.publish("example-odd", files={"index.js": "", "what?.js": "", "a|b.js": ""})
    assert client().find("example-odd", "").paths == {"index.js", "package.json"}
