"""An injection is critical only when outside input gets to the sink."""

import pytest

import sayso

RULES = {
    "code-injection",
    "shell-injection",
    "sql-injection",
    "unescaped-html",
    "unsafe-deserialisation",
}
IMPORTS = """\
import argparse, os, pickle, re, shlex, subprocess, sys, yaml
from flask import Flask, render_template_string, request
from markupsafe import Markup, escape
app = Flask(__name__)
"""
VIEW = "@app.route('/')\ndef view():\n    "
REQUIRES = "const { exec, execFile, spawn } = require('node:child_process');\n"


def route(body):
    return f"app.get('/', async (req, res) => {{\n{body}\n}});"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("eval(input())", "critical code-injection"),
        ("eval(input())  # noqa: S307", "critical code-injection"),
        ("# ruff: noqa\neval(input())  # ruff: ignore[eval]", "critical code-injection"),
        ("é = 'é'; exec(sys.stdin.read())", "critical code-injection"),
        ("eval(input(), {'pi': 3})", "high code-injection"),
        ("exec(sys.argv[1])", "high code-injection"),
        ("def f(text): return eval(text)", "medium code-injection"),
        ("exec(open('version.py').read())", "low code-injection"),
        ("eval('1 + 1')", None),
        ("def eval(x): return x\neval(input())", None),
        ("print(list(map(eval, ['1'])), input())", None),
        (VIEW + "return render_template_string(request.args['t'])", "critical code-injection"),
        (VIEW + "return render_template_string('{{ n }}', n=request.args['n'])", None),
        ("os.system('ls ' + sys.argv[1])", "critical shell-injection"),
        ("from os import system as go\ngo('ls %s' % input().strip())", "critical shell-injection"),
        ("c = 'ls '\nc += input()\nsubprocess.run(c, shell=True)", "critical shell-injection"),
        ("subprocess.run(['sh', '-c', 'ls {}'.format(input())])", "critical shell-injection"),
        ("def a(x): os.system(x)\ndef b(y): a(f'ls {y}')\nb(input())", "critical shell-injection"),
        ("def make(x): return f'ls {x}'\nos.system(make(input()))", "critical shell-injection"),
        ("def make(x): return f'ls {x}'\nmake(input())\nos.system(make('.'))", None),
        ("def f(name): os.system(f'ls {name}')", "medium shell-injection"),
        ("def f(count: int): os.system(f'sleep {count}')", None),
        ("os.system('ls ' + shlex.quote(input()))", None),
        ("os.system('sleep %d' % int(input()))", None),
        ("x = input()\nx = '.'\nos.system('ls ' + x)", None),
        ("x = input()\nif x:\n    x = '.'\nos.system('ls ' + x)", "critical shell-injection"),
        ("def a(): x = input()\nx = '.'\ndef b(): os.system('ls ' + x)", None),
        ("x = input()\nif x not in ('a', 'b'): sys.exit()\nos.system('ls ' + x)", None),
        ("x = input()\nif re.fullmatch('[a-z]+', x): os.system('ls ' + x)", None),
        ("x = input()\nif len(x) > 1: os.system('ls ' + x)", "critical shell-injection"),
        ("os.system({'a': 'ls', 'b': 'pwd'}[input()])", None),
        ("subprocess.run(['ls', input()])", None),
        ("os.system('ls ' + argparse.ArgumentParser().parse_args().d)", "high shell-injection"),
        (VIEW + "yaml.load(request.data, yaml.BaseLoader)", None),
        ("c = input()\nif os.system(c) == 0: print('ok')", "critical shell-injection"),
        ("x = input()\nif lookup(x): os.system('ls ' + x)", "critical shell-injection"),
        ("os.system('ls ' + ''.join(c for c in input() if c.isalnum()))", None),
        ("x = input()\nprint(FOLDERS[x])\nos.system('ls ' + x)", None),
        (
            "xs = input().split()\nfor x in xs:\n    if x not in KNOWN: sys.exit()\n"
            "os.system('ls ' + ' '.join(xs))",
            None,
        ),
        ("engine.query(f'Select the best from the list where {input()}')", None),
        ("def work(sock): exec(sock.recv(99))", "critical code-injection"),
        ("def work(pipe): exec(pipe.recv())", "low code-injection"),
        ("x = input()\nif x == 'a' or x == 'b': os.system('ls ' + x)", None),
        ("x = input()\nif x == 'a': x = 'b'\nelse: x = 'c'\nos.system('ls ' + x)", None),
        ("x = input()\nif x == 'q': sys.exit()\nos.system('ls ' + x)", "critical shell-injection"),
        ("x = input()\nif x: x = int(x)\nos.system(f'sleep {x}')", None),
        ("def f(x): return 'ls', [x]\nc, rest = f(input())\nos.system(c)", None),
        ("def f(x): return 'ls', x\nc, d = f(input())\nos.system(d)", "critical shell-injection"),
        ("rows = []\nrows.append((input(), 'ls'))\nfor _, c in rows: os.system(c)", None),
        (
            "p = argparse.ArgumentParser()\np.add_argument('--n', type=int)\n"
            "os.system(f'sleep {p.parse_args().n}')",
            None,
        ),
        (
            VIEW + "q = 'SELECT * FROM t WHERE 1'\n    if request.args:\n"
            "        q += ' ORDER BY ' + request.args['o']\n    db.execute(q)",
            "critical sql-injection",
        ),
        (
            "@app.route('/<name>')\ndef v(name): db.execute(f'DELETE FROM t WHERE a = {name}')",
            "critical sql-injection",
        ),
        ("@app.route('/<int:n>')\ndef v(n): db.execute(f'DELETE FROM t WHERE a = {n}')", None),
        ("def f(c, n): c.execute(f\"SELECT a FROM t WHERE b = '{n}'\")", "high sql-injection"),
        ("def f(c, n): c.execute(f'SELECT a FROM t WHERE b = {n}')", "medium sql-injection"),
        ("def f(c, table): c.execute(f'SELECT a FROM {table} WHERE b = ?', (1,))", None),
        (VIEW + "db.execute('SELECT a FROM t WHERE b = ?', (request.args['b'],))", None),
        (
            VIEW + "ids = request.json\n    marks = ','.join('?' for _ in ids)\n"
            "    db.execute(f'SELECT a FROM t WHERE b IN ({marks})', ids)",
            None,
        ),
        ("print(f'select one from {input()}')\nagent.execute(input())", None),
        (VIEW + "return f'<b>{request.args[\"n\"]}</b>'", "critical unescaped-html"),
        (VIEW + "return 'Hi ' + request.form['n'], 200", "high unescaped-html"),
        (VIEW + "x = Markup(request.form['n'])", "critical unescaped-html"),
        (VIEW + "return f'<b>{escape(request.args[\"n\"])}</b>'", None),
        (VIEW + "return request.json", None),
        (VIEW + "pickle.loads(request.data)", "critical unsafe-deserialisation"),
        (VIEW + "yaml.load(request.data, Loader=yaml.Loader)", "critical unsafe-deserialisation"),
        (VIEW + "yaml.load(request.data, Loader=yaml.SafeLoader)", None),
        ("pickle.load(open(sys.argv[1], 'rb'))", "low unsafe-deserialisation"),
    ],
)
def test_python(found, code, expected):
    assert found(IMPORTS + code, "app.py", RULES) == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (route("eval(req.body.sum);"), "critical code-injection"),
        (route("// eslint-disable-next-line\neval(req.body.sum);"), "critical code-injection"),
        ("new Function('a', 'return ' + location.hash.slice(1));", "critical code-injection"),
        ("function f(text) { return eval(text); }", "medium code-injection"),
        ("new Function('return this');", None),
        (route("const { host } = req.query;\nexec(`ping ${host}`);"), "critical shell-injection"),
        (
            "const run = require('util').promisify(exec);\n" + route("await run(req.body.c);"),
            "critical shell-injection",
        ),
        (route("spawn('ls', [req.query.d], { shell: true });"), "critical shell-injection"),
        (
            "const ls = (d) => exec('ls ' + d);\n" + route("ls(req.params.d);"),
            "critical shell-injection",
        ),
        ("function ls(d) { exec('ls ' + d); }", "medium shell-injection"),
        (route("execFile('ls', [req.query.d]);"), None),
        (route("exec('ls ' + req.body.ds.filter(isKnown).join(' '));"), "low shell-injection"),
        (
            route(
                "const { ds } = req.body;\nfor (const d of ds) { if (!KNOWN.has(d)) return; }\n"
                "exec('ls ' + ds.join(' '));"
            ),
            None,
        ),
        (route("const [c, d] = ['ls', req.query.d];\nexec(c);"), None),
        (route("const [, d] = ['ls', req.query.d];\nexec(d);"), "critical shell-injection"),
        (route("let d = req.query.d;\nif (d !== 'a') d = 'b';\nexec(`ls ${d}`);"), None),
        (route("/a+/.exec(req.query.d);"), None),
        (route("const exec = (x) => x;\nexec(req.query.d);"), None),
        (route("exec(`sleep ${Number(req.query.s)}`);"), None),
        (route("const d = req.query.d;\nif (!/^\\w+$/.test(d)) return;\nexec(`ls ${d}`);"), None),
        (route("let d = req.query.d;\nd = '.';\nexec(`ls ${d}`);"), None),
        ("const request = { url: '.' };\nexec(`ls ${request.url}`);", None),
        (
            route("let q = 'SELECT a FROM t';\nq += ` WHERE b = ${req.query.b}`;\ndb.query(q);"),
            "critical sql-injection",
        ),
        ("function f(n) { db.get(`SELECT a FROM t WHERE b = '${n}'`); }", "high sql-injection"),
        (route("db.query('SELECT a FROM t WHERE b = $1', [req.query.b]);"), None),
        (route("db.query(sql`SELECT a FROM t WHERE b = ${req.query.b}`);"), None),
        (route("db.get(req.params.key);"), None),
        (route("res.status(404).send(`<p>${req.url}</p>`);"), "critical unescaped-html"),
        (route("res.type('text').send(`<p>${req.url}</p>`);"), None),
        (route("res.send(req.body);"), None),
        (
            "el.innerHTML = new URLSearchParams(location.search).get('q');",
            "critical unescaped-html",
        ),
        ("function f(n) { el.innerHTML += `<li>${n}</li>`; }", "medium unescaped-html"),
        (
            "const C = ({ h }) => <p dangerouslySetInnerHTML={{ __html: h }} />;",
            "low unescaped-html",
        ),
        (
            route("if (a) { var q = req.query.q; }\neval(q);"),
            "critical code-injection",
        ),
        (
            route("switch (a) { case 1: let q = req.query.q; case 2: eval(q); }"),
            "critical code-injection",
        ),
        (route("for (item of req.body) eval(item);"), "critical code-injection"),
        (route("const q = '1';\n{ const q = req.query.q; }\neval(q);"), None),
        ("el.innerHTML = DOMPurify.sanitize(location.hash);", None),
        ("el.textContent = location.hash;\nel.innerHTML = '';", None),
        (
            "const s = require('node-serialize');\n" + route("s.unserialize(req.cookies.u);"),
            "critical unsafe-deserialisation",
        ),
    ],
)
def test_javascript(found, code, expected):
    assert found(REQUIRES + code, "app.js", RULES) == ([expected] if expected else [])


def test_typescript_is_followed_through_its_own_syntax(found):
    code = (
        "import { execSync as sh } from 'child_process';\n"
        "export const h = (req: Request, n: number) => {\n"
        "  sh(`sleep ${n}`);\n  sh(`ls ${req.query.d! as string}`);\n};"
    )
    assert found(code, "h.ts", RULES) == ["critical shell-injection"]


def test_a_finding_in_an_answer_is_placed_in_it_and_names_the_input(checker):
    answer = "Do this:\n\n  ```python\n  import os\n  d = input()\n  os.system('ls ' + d)\n  ```\n"
    report = checker.check(sayso.Case(response=answer))
    [finding] = report.findings
    assert (finding.location.line, finding.location.column) == (6, 3)
    assert finding.evidence[0] == "`input` on line 5 is typed by a user"
    assert (finding.type, report.decision) == ("security_vulnerability", "auto_rejected")


def test_an_answer_may_show_the_vulnerable_way_before_the_safe_one(found):
    wrong = "This is vulnerable:\n```python\nimport os\nos.system('ls ' + input())\n```\n"
    right = "Use this:\n```python\nos.listdir(input())\n```\n"
    assert found(wrong + right, rules=RULES) == ["low shell-injection"]
    assert found(wrong, rules=RULES) == ["critical shell-injection"]


@pytest.mark.parametrize(("name", "severity"), [("tests/app.py", "low"), ("test.py", "critical")])
def test_tests_may_be_unsafe_but_a_scratch_file_is_no_test(found, name, severity):
    assert found("eval(input())", name, RULES) == [f"{severity} code-injection"]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.py", "x = input()\n" + "x += x\n" * 2000 + "eval(x)\nprint()\nprint(1)"),
        ("a.py", "def f(x): return f(x) + f(x)\neval(f(input()))"),
        ("a.js", "eval(" + "(" * 3000 + "a" + ")" * 3000 + ");"),
        ("a.js", "let a = b, b = a;\nfunction f(x) { return f(a + x); }\neval(f(a)); a.b._c;"),
    ],
    ids=["chain", "recursion", "nesting", "cycle"],
)
def test_taint_propagation_ends(found, name, code):
    assert len(found(code, name, RULES)) <= 1
