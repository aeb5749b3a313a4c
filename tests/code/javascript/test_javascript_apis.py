"""Names in packages, in Node and in the language."""

import json

import pytest

import sayso

pytestmark = pytest.mark.registry

OPEN = "import * as tides from 'example-tides';\nconst station = tides.open('Hull');\n"


def project(code, name="main.mjs", node=None, **dependencies):
    wanted = {key.replace("_", "-"): value for key, value in dependencies.items()}
    manifest = {"dependencies": wanted} if wanted else {}
    manifest |= {"engines": {"node": node}} if node else {}
    return {name: code, "package.json": json.dumps(manifest)}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("station.measure();", "non-existent-api measure"),
        ("station.draw();", "non-existent-api draw"),  # Another class has it.
        ("station.read().data.height;", "non-existent-api data"),
        ("const { measure } = station; measure();", "non-existent-api measure"),
        ("new tides.Station().drift();", "non-existent-api drift"),
        ("const é = '😀'; station.measure(é);", "non-existent-api measure"),
        ("tides.invent();", "non-existent-api invent"),
        ("station.poll();", "removed-api poll"),
        ("station.name();", "wrong-argument-count name"),
        ("tides.Station();", "wrong-argument-count tides.Station"),
        ("tides();", "module-called tides"),
        ("tides.open('Hull', { timeOut: 1 });", "unknown-keyword timeOut"),
        ("tides.connect('Hull');", "deprecated-api connect"),
        ("station.undocumented(); tides.unlisted();", None),
        ("station.drift();", None),  # It may be a Buoy.
        ("station.next().peak.toFixed(); station.raw().anything();", None),
        ("station.measure = () => 1; station.measure();", None),
        ("tides.Station.prototype.measure = () => 1; station.measure();", None),
        ("station.decorate('measure', () => 1); station.measure();", None),
        ("Object.assign(station, globalThis.extras); station.measure();", None),
        ("if (station.measure) station.measure();", None),
        ("if ('measure' in station) station.measure();", None),
        ("station.measure?.(); (tides.invent ?? tides.open)();", None),
        ("try { station.measure(); } catch { station.read(); }", None),
        ("import { throws } from 'node:assert'; throws(() => station.measure());", None),
        ("import moon from 'example-tides-moon'; station.use(moon); station.moon();", None),
        ("export const go = (plugin) => { station.use(plugin); station.moon(); };", None),
        ("station.moon();", "non-existent-api moon"),
        ("console.log(station.read().addedByTheServer);", None),
    ],
)
def test_members(flagged, code, expected):
    assert flagged({"main.mjs": OPEN + code}) == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("name", "code", "expected"),
    [
        ("a.mjs", "import { invent } from 'example-tides';", "non-existent-api invent"),
        ("a.mjs", "export { invent } from 'example-tides';", "non-existent-api invent"),
        ("a.mjs", "import tides from 'example-tides';", "removed-api tides"),
        ("a.mjs", "import 'example-tides/inner.js';", "non-existent-api example-tides/inner.js"),
        ("a.mjs", "import 'example-tides/ports/x';", "non-existent-api example-tides/ports/x"),
        ("a.mjs", "import hull from 'example-tides/ports/hull';", None),
        (
            "a.mjs",
            "const { legacy } = await import('example-tides'); legacy();",
            "removed-api legacy",
        ),
        ("a.mjs", "import { Reading } from 'example-tides';", "non-existent-api Reading"),
        ("a.ts", "import { Reading } from 'example-tides'; export let a: Reading;", None),
        ("a.ts", "import type { Row } from 'example-tides';", "non-existent-api Row"),
        ("a.tsx", "import * as T from 'example-tides'; <T.Map />;", "non-existent-api Map"),
        ("a.cjs", "const { legacy } = require('example-tides'); if (legacy) legacy();", None),
        ("a.cjs", "try { require('example-tides/new'); } catch { process.exit(); }", None),
        # Node's lexer stops at the first value that is more than a name.
        ("a.mjs", "import { tie } from 'example-knots';", None),
        ("a.mjs", "import { untie } from 'example-knots';", "non-existent-api untie"),
        ("a.jsx", "import { untie } from 'example-knots';", None),
        ("a.mjs", "import tie from 'example-knots/tie';", "non-existent-api example-knots/tie"),
        ("a.cjs", "require('example-knots/tie')().pull();", None),
        ("a.cjs", "require('example-knots/tie')().yank();", "non-existent-api yank"),
        ("a.cjs", "const k = require('example-knots'); k.untie().hitch().toString();", None),
        ("a.cjs", "const k = require('example-knots'); k.splice3();", "non-existent-api splice3"),
        ("a.cjs", "const k = require('example-knots').tie(); k.yank();", "non-existent-api yank"),
        ("a.cjs", "const C = require('example-client'); new C().post();", "non-existent-api post"),
        ("a.cjs", "const C = require('example-client'); C.version();", None),
        ("a.cjs", "const { Heir } = require('example-heir'); new Heir().inherited();", None),
        ("a.cjs", "require('ws').serve().halt();", "non-existent-api halt"),
        ("a.cjs", "require('ws').serve().stop();", None),
    ],
)
def test_imports(flagged, name, code, expected):
    found = [each.replace("'", "") for each in flagged({name: code})]
    assert found == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("code", "pin", "evidence", "suggestion"),
    [
        (
            "legacy",
            "3.0.0",
            "present in example-tides 1.2.0, removed in 2",
            "example-tides older than 2",
        ),
        ("forecast", "^2", "present in example-tides 3.0.0", "Require example-tides 3.0.0"),
        ("plot", "*", "the JavaScript that example-tides loads", "example-tides/charts"),
        ("opens", "npm:example-tides@2", "the JavaScript that example-tides loads", "`open`"),
    ],
)
def test_evidence_and_fix(check, code, pin, evidence, suggestion):
    files = project(f"import {{ {code} }} from 'example-tides';\n{code}();", example_tides=pin)
    [finding] = check(files).findings
    assert finding.evidence[0].startswith(evidence)
    assert suggestion in finding.suggestion


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("import { exists } from 'node:fs/promises';", "non-existent-api exists"),
        ("import 'node:files';", "non-existent-api 'node:files'"),
        ("import os from 'os'; os.cpuCount();", "non-existent-api cpuCount"),
        ("import fs from 'fs'; fs.readFileSync('a').split('');", "non-existent-api split"),
        ("import fs from 'fs'; export const f = (o) => fs.readFileSync('a', o).split('');", None),
        ("import fs from 'fs'; fs.readFile('a');", "wrong-argument-count readFile"),
        ("Buffer.from('a').utf8Slice(0, 1);", None),
        ("'a'.strip();", "foreign-api strip"),
        ("new Map().size();", "wrong-argument-count size"),
        ("fetch('/a').json();", "non-existent-api json"),
        ("const loud = (word) => word.upper(); loud('a');", "foreign-api upper"),
        ("export const loud = (word) => word.upper();", None),
        ("String.prototype.strip = String.prototype.trim; 'a'.strip();", None),
        ("let items = ''; items = globalThis.list; items.push(1);", None),
        ("/** @param {Node} n */ export const f = (n) => n.getText();", None),
        ("document.getElementById('a').value.trim(); window.mine.go();", None),
        ("document.getElementByID('a');", "non-existent-api getElementByID"),
        ("new Proxy({ a() {} }, {}).b();", None),
        ("class A { b() {} } new A().c();", "non-existent-api c"),
        ("const total = 1; console.log(totl);", "undefined-name totl"),
        ("fs.readFileSync('a');", "missing-import fs"),
        ("console.log(__dirname);", "undefined-name __dirname"),
        ("/* global mine */ describe('a', () => mine());", None),
        ("if (typeof host !== 'undefined') host.go();", None),
    ],
)
def test_node_and_the_language(flagged, code, expected):
    assert flagged({"main.mjs": code}) == ([expected] if expected else [])


def test_the_stated_node_decides(check, flagged):
    code = "require('util').isDate(1);"
    [removed] = check(project(code, "a.cjs", ">=26")).findings
    assert "removed in" in removed.evidence[0]
    assert flagged(project(code, "a.cjs", "22.x")) == ["deprecated-api isDate"]


@pytest.mark.parametrize(
    ("name", "code", "node", "expected"),
    [
        ("a.js", "const a = (;", None, "syntax-error ;"),
        ("a.js", "function f() { await g(); }", None, "syntax-error await g()"),
        ("a.js", "let a; let a;", None, "syntax-error a"),
        ("a.js", "let a: number;", None, "syntax-error number"),
        ("a.cjs", "process.umask(0777);", None, None),
        ("a.js", "let a; a ??= 1;", ">=14", "syntax-error ??="),
        ("a.js", "let a; a ??= '?.';", ">=16", None),
        ("a.js", "let a; a?.b;", "^12.20 || >=14", "syntax-error ?."),
        ("a.js", "/[a]/v.test('');", "18", "syntax-error v"),
        ("a.ts", "let a: any; a?.b;", "12", None),
        ("a.ts", "export const a: number = 'b';", None, "type-error a"),
        ("a.ts", "Math.abs('1' as string);", None, "type-error '1' as string"),
        ("a.js", "Math.abs('1'); parseInt(1);", None, None),
        ("a.js", "const a = 1; a = 2;", None, "type-error a"),
        ("a.ts", "function f(a: number) { return a; } f();", None, "wrong-argument-count f"),
        ("a.ts", "// @ts-expect-error\nexport const a: number = 'b';", None, None),
    ],
)
def test_syntax_and_types(flagged, name, code, node, expected):
    assert flagged(project(code, name, node)) == ([expected] if expected else [])


def test_strict_gives_all_that_the_compiler_says(flagged, marked):
    files = {"a.ts": "export const size = (text?: string, other) => text.length;\n'a'.strip();"}
    assert flagged(files) == ["foreign-api strip"]
    with sayso.Checker(strict=True) as checker:
        report = checker.check(sayso.Case(files=files))
    assert {"type-error text", "type-error other", "foreign-api strip"} == set(marked(report))
    assert report.decision == "auto_rejected"


def test_the_compiler_sees_no_file_outside_the_case(flagged, tmp_path):
    (tmp_path / "outside.ts").write_text("export const value: string = '';")
    code = f"import {{ value }} from '../../..{tmp_path.as_posix()}/outside';\nvalue.strip();"
    assert flagged({"a.ts": code}) == []
