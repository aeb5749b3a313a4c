"""What pip and uv would find by the user's settings is not called missing."""

import pytest
from pypi_registry import Registry

from sayso.packages.pypi.addresses import configured_addresses


@pytest.fixture
def house(registry, tmp_path):
    """Its folder holds wheels that the index lacks."""
    registry.add("example-tides", "1.0")
    with Registry(tmp_path / "wheel house") as house:
        house.add("example-tides", "2.0")
        house.add("example-own", "1.0")
        house.add("example-absent-too", "1.0")
        yield house


@pytest.fixture
def uv_toml(registry, tmp_path, monkeypatch):
    monkeypatch.setenv("UV_CONFIG_FILE", str(tmp_path / "uv.toml"))
    return (tmp_path / "uv.toml").write_text


@pytest.mark.parametrize("way", ["pip", "uv", "page", "uv.toml", "flat index"])
def test_a_flat_list_of_files(house, start, monkeypatch, uv_toml, way):
    links = "".join(f'<a href="files/{file.name}">x</a>' for file in house.folder.iterdir())
    house.fail(lambda handler: handler.reply(200, links.encode()), "/list.html")
    match way:
        case "pip":
            monkeypatch.setenv("PIP_FIND_LINKS", f"/no/such/folder {house.folder.as_uri()}")
        case "uv":
            monkeypatch.setenv("UV_FIND_LINKS", f"/no/such/folder,{house.folder}")
        case "page":
            monkeypatch.setenv("PIP_FIND_LINKS", f"{house.address}/list.html")
        case "uv.toml":
            uv_toml('find-links = ["wheel house/archives"]')
        case _:
            uv_toml('[[index]]\nurl = "wheel house/archives"\nformat = "flat"')
    session = start()
    found = session.versions(imports="example_tides example_own")
    assert found == {"example-tides": "2.0", "example-own": "1.0"}
    assert [fact.name for fact in session.facts("example-absent")] == ["example-absent"]


@pytest.mark.parametrize("failure", [500, 404, lambda handler: handler.reply(200, b"Sign in")])
def test_a_list_that_is_down_blocks_only_accusations(house, start, monkeypatch, failure):
    house.fail(failure)
    monkeypatch.setenv("PIP_FIND_LINKS", f"{house.address}/list.html")
    assert start().versions(imports="example_tides") == {"example-tides": "1.0"}
    resolution = start().resolve("example-own")
    assert (resolution.facts, [each.failed for each in resolution.unchecked]) == ([], [True])


@pytest.mark.parametrize("in_file", [False, True])
def test_no_index_keeps_names_at_home(house, registry, start, monkeypatch, uv_toml, in_file):
    monkeypatch.setenv("PIP_FIND_LINKS", house.folder.as_uri())
    if in_file:
        uv_toml("no-index = true")
    else:
        monkeypatch.setenv("PIP_NO_INDEX", "1")
    registry.requests.clear()
    assert start().versions(imports="example_own") == {"example-own": "1.0"}
    resolution = start().resolve("example-absent")
    assert (resolution.facts, [each.failed for each in resolution.unchecked]) == ([], [True])
    assert registry.requests == []


@pytest.mark.parametrize("in_file", [False, True])
def test_uvs_credentials_for_a_named_index(house, start, monkeypatch, uv_toml, in_file):
    house.login = "me:a@b/c"
    monkeypatch.setenv("UV_INDEX_OUR_INDEX_USERNAME", "me")
    monkeypatch.setenv("UV_INDEX_OUR_INDEX_PASSWORD", "a@b/c")
    if in_file:
        uv_toml(f'[[index]]\nname = "our-index"\nurl = "{house.url}"')
    else:
        monkeypatch.setenv("UV_INDEX", f"our-index={house.url}")
    assert start().versions(imports="example_own") == {"example-own": "1.0"}


def test_uvs_variable_adds_to_the_indexes_in_its_file(house, monkeypatch, uv_toml):
    uv_toml(f'[[index]]\nurl = "{house.url}"')
    monkeypatch.setenv("UV_INDEX", "http://first.test")
    assert configured_addresses().extra == ("http://first.test/", house.url)


def test_a_pip_file_in_a_windows_encoding(house, monkeypatch, tmp_path):
    text = f"# für das Büro\n[global]\n--extra-index-url = {house.url}"
    (tmp_path / "pip.ini").write_text(text, "cp1252")
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.ini"))
    assert configured_addresses().extra == (house.url,)


def test_modules_that_differ_only_in_case_are_read_alike_on_every_disk(registry, session):
    files = {f"example_tides/{name}.py": f"{name} = 1" for name in ("__init__", "Port", "port")}
    registry.add("example-tides", files=files)
    release = session.releases(imports="example_tides")["example-tides"]
    assert release.opaque == {"example_tides.Port", "example_tides.port"}
    assert release.read("example_tides/Port.pyi") == release.read("example_tides/port.pyi")
