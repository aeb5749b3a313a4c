SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.cases (
    interaction_id uuid NOT NULL,
    body text NOT NULL
);
CREATE TABLE public.daily (
    facet text NOT NULL,
    scope text NOT NULL,
    day date NOT NULL,
    provider text NOT NULL,
    model text NOT NULL,
    name text NOT NULL,
    checks bigint NOT NULL,
    flagged bigint NOT NULL,
    findings bigint NOT NULL,
    score bigint NOT NULL,
    critical bigint NOT NULL,
    high bigint NOT NULL,
    medium bigint NOT NULL,
    low bigint NOT NULL
);
CREATE TABLE public.events (
    id uuid NOT NULL,
    interaction_id uuid,
    name text NOT NULL,
    data text NOT NULL,
    once text,
    delivery text,
    attempts integer NOT NULL,
    due_at double precision
);
CREATE TABLE public.findings (
    id uuid NOT NULL,
    interaction_id uuid NOT NULL,
    rule text NOT NULL,
    type text NOT NULL,
    category text NOT NULL,
    severity text NOT NULL,
    message text NOT NULL,
    verdict text
);
CREATE TABLE public.interactions (
    id uuid NOT NULL,
    origin text NOT NULL,
    provider text NOT NULL,
    model text NOT NULL,
    language text NOT NULL,
    task text NOT NULL,
    status text NOT NULL,
    summary text NOT NULL,
    case_id text,
    decision text,
    score integer,
    findings integer NOT NULL,
    hallucinated boolean NOT NULL,
    needs_review boolean NOT NULL,
    faulty boolean
);
CREATE TABLE public.invented_names (
    name text NOT NULL,
    answers bigint NOT NULL,
    first_seen date NOT NULL,
    last_seen date NOT NULL
);
CREATE TABLE public.queue (
    interaction_id uuid NOT NULL,
    entry text NOT NULL,
    owner text NOT NULL,
    held_until double precision NOT NULL,
    attempts integer NOT NULL
);
CREATE TABLE public.recommendations (
    id uuid NOT NULL,
    interaction_id uuid NOT NULL,
    priority text NOT NULL,
    title text NOT NULL,
    status text NOT NULL
);
CREATE TABLE public.reports (
    interaction_id uuid NOT NULL,
    body text NOT NULL
);
CREATE TABLE public.reviews (
    id uuid NOT NULL,
    interaction_id uuid NOT NULL,
    finding_id uuid,
    verdict text NOT NULL,
    reviewer text,
    note text,
    traceback text
);
CREATE TABLE public.runs (
    id uuid NOT NULL,
    interaction_id uuid NOT NULL,
    kind text NOT NULL,
    name text NOT NULL,
    outcome text NOT NULL,
    error text,
    exit_status integer NOT NULL,
    seconds double precision NOT NULL,
    peak_memory_mb double precision NOT NULL
);
CREATE TABLE public.sayso_schema (
    version_num character varying(32) NOT NULL
);
INSERT INTO public.cases VALUES ('01a2ae06-8bae-74eb-a7ec-56c3465e65dd', '{"id":"code","response":"```python\nimport json, os\n\nprint(json.parse(''[]''), os.getenvs())\n```","language":null,"files":{},"context":{},"before":null,"installed":[],"prompt":null,"sources":[],"transcript":null,"criteria":[],"tests":[],"logprobs":null,"provider":"acme","model":"small","task":"fix","options":{"profile":null,"detector":null},"expect":null}');
INSERT INTO public.cases VALUES ('01a2ae06-8c67-73ab-a1de-03e876697506', '{"id":"run","response":null,"language":null,"files":{"main.py":"print({}[''é''])\n"},"context":{},"before":null,"installed":[],"prompt":null,"sources":[],"transcript":null,"criteria":["Print the total"],"tests":[],"logprobs":null,"provider":null,"model":null,"task":null,"options":{"profile":null,"detector":null},"expect":null}');
INSERT INTO public.cases VALUES ('01a2ae06-8c90-74fe-954a-b6efd015db5c', '{"id":"prose","response":"The building will cost $5.75 million.","language":null,"files":{},"context":{},"before":null,"installed":[],"prompt":"Cost?","sources":["The council approved the library on Tuesday. The building will cost $4.75 million."],"transcript":null,"criteria":[],"tests":[],"logprobs":null,"provider":null,"model":null,"task":null,"options":{"profile":null,"detector":null},"expect":null}');
INSERT INTO public.cases VALUES ('01a2ae06-8cd6-752b-994e-59cba5773b6f', '{"id":"cited","response":"## References\n\n1. Lee K. Tides of Mars. arXiv:2113.00001","language":null,"files":{},"context":{},"before":null,"installed":[],"prompt":null,"sources":[],"transcript":null,"criteria":[],"tests":[],"logprobs":null,"provider":null,"model":null,"task":null,"options":{"profile":null,"detector":null},"expect":null}');
INSERT INTO public.cases VALUES ('01a2ae06-8cd7-7e51-ba5b-1ae53b111bc5', '{"id":"agent","response":null,"language":null,"files":{},"context":{},"before":null,"installed":[],"prompt":null,"sources":[],"transcript":null,"criteria":[],"tests":[],"logprobs":null,"provider":null,"model":null,"task":null,"options":{"profile":null,"detector":null},"expect":null}');
INSERT INTO public.cases VALUES ('01a2ae06-8d33-7094-9052-e8d30ec840a2', '{"id":"clean","response":"```python\nimport json\n\nprint(json.loads(''[]''))\n```","language":null,"files":{},"context":{},"before":null,"installed":[],"prompt":null,"sources":[],"transcript":null,"criteria":[],"tests":[],"logprobs":null,"provider":null,"model":null,"task":null,"options":{"profile":null,"detector":null},"expect":null}');
INSERT INTO public.cases VALUES ('01a2ae06-8d34-7df0-83bf-933ed018cab8', '{"id":"chat","response":"Good morning! How can I help?","language":null,"files":{},"context":{},"before":null,"installed":[],"prompt":null,"sources":[],"transcript":null,"criteria":[],"tests":[],"logprobs":null,"provider":null,"model":null,"task":null,"options":{"profile":null,"detector":null},"expect":null}');
INSERT INTO public.daily VALUES ('all', '', '2026-12-25', 'acme', 'small', '', 1, 1, 2, 40, 0, 2, 0, 0);
INSERT INTO public.daily VALUES ('all', '', '2026-12-25', 'unknown', 'unknown', '', 5, 4, 4, 95, 1, 2, 1, 0);
INSERT INTO public.daily VALUES ('all', 'agent', '2026-12-25', 'unknown', 'unknown', '', 1, 1, 1, 0, 0, 0, 1, 0);
INSERT INTO public.daily VALUES ('all', 'citations', '2026-12-25', 'unknown', 'unknown', '', 1, 1, 1, 0, 1, 0, 0, 0);
INSERT INTO public.daily VALUES ('all', 'code', '2026-12-25', 'acme', 'small', '', 1, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.daily VALUES ('all', 'code', '2026-12-25', 'unknown', 'unknown', '', 2, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.daily VALUES ('all', 'grounding', '2026-12-25', 'unknown', 'unknown', '', 1, 1, 1, 0, 0, 1, 0, 0);
INSERT INTO public.daily VALUES ('all', 'mapping', '2026-12-25', 'unknown', 'unknown', '', 0, 1, 1, 0, 0, 1, 0, 0);
INSERT INTO public.daily VALUES ('all', 'naming', '2026-12-25', 'acme', 'small', '', 0, 1, 2, 0, 0, 2, 0, 0);
INSERT INTO public.daily VALUES ('decision', '', '2026-12-25', 'acme', 'small', 'auto_rejected', 1, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.daily VALUES ('decision', '', '2026-12-25', 'unknown', 'unknown', 'approved_with_warnings', 1, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.daily VALUES ('decision', '', '2026-12-25', 'unknown', 'unknown', 'auto_approved', 1, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.daily VALUES ('decision', '', '2026-12-25', 'unknown', 'unknown', 'auto_rejected', 1, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.daily VALUES ('decision', '', '2026-12-25', 'unknown', 'unknown', 'human_review_required', 2, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.daily VALUES ('decision', '', '2026-12-25', 'unknown', 'unknown', 'unchecked', 1, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.daily VALUES ('invented', 'naming', '2026-12-25', 'acme', 'small', 'json.parse', 0, 1, 0, 0, 0, 0, 0, 0);
INSERT INTO public.daily VALUES ('invented', 'naming', '2026-12-25', 'acme', 'small', 'os.getenvs', 0, 1, 0, 0, 0, 0, 0, 0);
INSERT INTO public.daily VALUES ('language', '', '2026-12-25', 'acme', 'small', 'Python', 1, 1, 2, 40, 0, 2, 0, 0);
INSERT INTO public.daily VALUES ('language', '', '2026-12-25', 'unknown', 'unknown', 'Python', 2, 1, 1, 20, 0, 1, 0, 0);
INSERT INTO public.daily VALUES ('language', '', '2026-12-25', 'unknown', 'unknown', 'prose', 2, 2, 2, 70, 1, 1, 0, 0);
INSERT INTO public.daily VALUES ('language', '', '2026-12-25', 'unknown', 'unknown', 'unknown', 1, 1, 1, 5, 0, 0, 1, 0);
INSERT INTO public.daily VALUES ('language', 'agent', '2026-12-25', 'unknown', 'unknown', 'unknown', 1, 1, 1, 0, 0, 0, 1, 0);
INSERT INTO public.daily VALUES ('language', 'citations', '2026-12-25', 'unknown', 'unknown', 'prose', 1, 1, 1, 0, 1, 0, 0, 0);
INSERT INTO public.daily VALUES ('language', 'code', '2026-12-25', 'acme', 'small', 'Python', 1, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.daily VALUES ('language', 'code', '2026-12-25', 'unknown', 'unknown', 'Python', 2, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.daily VALUES ('language', 'grounding', '2026-12-25', 'unknown', 'unknown', 'prose', 1, 1, 1, 0, 0, 1, 0, 0);
INSERT INTO public.daily VALUES ('language', 'mapping', '2026-12-25', 'unknown', 'unknown', 'Python', 0, 1, 1, 0, 0, 1, 0, 0);
INSERT INTO public.daily VALUES ('language', 'naming', '2026-12-25', 'acme', 'small', 'Python', 0, 1, 2, 0, 0, 2, 0, 0);
INSERT INTO public.daily VALUES ('recommendation', 'open', '2026-12-25', 'acme', 'small', 'Replace APIs that do not exist', 1, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.daily VALUES ('recommendation', 'open', '2026-12-25', 'unknown', 'unknown', 'Confirm these requirements, or test them', 1, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.daily VALUES ('recommendation', 'open', '2026-12-25', 'unknown', 'unknown', 'Correct or remove these references', 1, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.daily VALUES ('recommendation', 'open', '2026-12-25', 'unknown', 'unknown', 'Correct or remove what the sources do not say', 1, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.daily VALUES ('recommendation', 'open', '2026-12-25', 'unknown', 'unknown', 'Fix what fails when it runs', 1, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.daily VALUES ('recommendation', 'open', '2026-12-25', 'unknown', 'unknown', 'Verify what the agent reported', 1, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.daily VALUES ('rule', 'agent', '2026-12-25', 'unknown', 'unknown', 'unrun-check', 0, 1, 1, 0, 0, 0, 1, 0);
INSERT INTO public.daily VALUES ('rule', 'citations', '2026-12-25', 'unknown', 'unknown', 'impossible-reference', 0, 1, 1, 0, 1, 0, 0, 0);
INSERT INTO public.daily VALUES ('rule', 'grounding', '2026-12-25', 'unknown', 'unknown', 'changed-number', 0, 1, 1, 0, 0, 1, 0, 0);
INSERT INTO public.daily VALUES ('rule', 'mapping', '2026-12-25', 'unknown', 'unknown', 'out-of-range', 0, 1, 1, 0, 0, 1, 0, 0);
INSERT INTO public.daily VALUES ('rule', 'naming', '2026-12-25', 'acme', 'small', 'foreign-api', 0, 1, 1, 0, 0, 1, 0, 0);
INSERT INTO public.daily VALUES ('rule', 'naming', '2026-12-25', 'acme', 'small', 'non-existent-api', 0, 1, 1, 0, 0, 1, 0, 0);
INSERT INTO public.daily VALUES ('run', '', '2026-12-25', 'acme', 'small', 'failed', 1, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.daily VALUES ('run', '', '2026-12-25', 'unknown', 'unknown', 'failed', 1, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.daily VALUES ('run', '', '2026-12-25', 'unknown', 'unknown', 'passed', 1, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.daily VALUES ('task', '', '2026-12-25', 'acme', 'small', 'fix', 1, 1, 2, 40, 0, 2, 0, 0);
INSERT INTO public.daily VALUES ('task', '', '2026-12-25', 'unknown', 'unknown', 'unknown', 5, 4, 4, 95, 1, 2, 1, 0);
INSERT INTO public.daily VALUES ('task', 'agent', '2026-12-25', 'unknown', 'unknown', 'unknown', 1, 1, 1, 0, 0, 0, 1, 0);
INSERT INTO public.daily VALUES ('task', 'citations', '2026-12-25', 'unknown', 'unknown', 'unknown', 1, 1, 1, 0, 1, 0, 0, 0);
INSERT INTO public.daily VALUES ('task', 'code', '2026-12-25', 'acme', 'small', 'fix', 1, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.daily VALUES ('task', 'code', '2026-12-25', 'unknown', 'unknown', 'unknown', 2, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.daily VALUES ('task', 'grounding', '2026-12-25', 'unknown', 'unknown', 'unknown', 1, 1, 1, 0, 0, 1, 0, 0);
INSERT INTO public.daily VALUES ('task', 'mapping', '2026-12-25', 'unknown', 'unknown', 'unknown', 0, 1, 1, 0, 0, 1, 0, 0);
INSERT INTO public.daily VALUES ('task', 'naming', '2026-12-25', 'acme', 'small', 'fix', 0, 1, 2, 0, 0, 2, 0, 0);
INSERT INTO public.daily VALUES ('version', '', '2026-12-25', 'acme', 'small', '0.1.0', 1, 1, 0, 0, 0, 0, 0, 0);
INSERT INTO public.daily VALUES ('version', '', '2026-12-25', 'unknown', 'unknown', '0.1.0', 5, 4, 0, 0, 0, 0, 0, 0);
INSERT INTO public.daily VALUES ('recommendation', 'followed', '2026-12-25', 'acme', 'small', 'Replace APIs that belong elsewhere', 1, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.daily VALUES ('recommendation', 'open', '2026-12-25', 'acme', 'small', 'Replace APIs that belong elsewhere', 0, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.events VALUES ('01a2ae06-8bae-7408-896a-979f6ad95779', '01a2ae06-8bae-74eb-a7ec-56c3465e65dd', 'CODE.VALIDATION.FAILED', '{"case_id":"code","provider":"acme","model":"small","language":"Python","task":"fix","decision":"auto_rejected","score":40,"rules":["foreign-api","non-existent-api"]}', NULL, NULL, 0, NULL);
INSERT INTO public.events VALUES ('01a2ae06-8c67-78f6-b43a-69fe6f902c9f', '01a2ae06-8c67-73ab-a1de-03e876697506', 'GATE.REVIEW_REQUESTED', '{"case_id":"run","provider":"unknown","model":"unknown","language":"Python","task":"unknown","decision":"human_review_required","score":20,"rules":["out-of-range"]}', NULL, NULL, 0, NULL);
INSERT INTO public.events VALUES ('01a2ae06-8c90-7899-abdd-3ceb2ba318aa', '01a2ae06-8c90-74fe-954a-b6efd015db5c', 'GATE.REVIEW_REQUESTED', '{"case_id":"prose","provider":"unknown","model":"unknown","language":"prose","task":"unknown","decision":"human_review_required","score":20,"rules":["changed-number"]}', NULL, NULL, 0, NULL);
INSERT INTO public.events VALUES ('01a2ae06-8c90-7acd-992d-5d70d4a97b16', '01a2ae06-8c90-74fe-954a-b6efd015db5c', 'PROSE.VALIDATION.CONTRADICTION_DETECTED', '{"case_id":"prose","provider":"unknown","model":"unknown","language":"prose","task":"unknown","decision":"human_review_required","score":20,"rules":["changed-number"]}', NULL, NULL, 0, NULL);
INSERT INTO public.events VALUES ('01a2ae06-8cd6-7250-b07e-bbe76089c883', '01a2ae06-8cd6-752b-994e-59cba5773b6f', 'PROSE.VALIDATION.FAILED', '{"case_id":"cited","provider":"unknown","model":"unknown","language":"prose","task":"unknown","decision":"auto_rejected","score":50,"rules":["impossible-reference"]}', NULL, NULL, 0, NULL);
INSERT INTO public.events VALUES ('01a2ae06-8cd6-778a-9777-3236528058f6', '01a2ae06-8cd6-752b-994e-59cba5773b6f', 'PROSE.VALIDATION.FABRICATED_REFERENCE_DETECTED', '{"case_id":"cited","provider":"unknown","model":"unknown","language":"prose","task":"unknown","decision":"auto_rejected","score":50,"rules":["impossible-reference"]}', NULL, NULL, 0, NULL);
INSERT INTO public.events VALUES ('01a2ae06-8cd7-771b-9822-080d998e43a3', '01a2ae06-8cd7-7e51-ba5b-1ae53b111bc5', 'PROSE.VALIDATED.WARNING', '{"case_id":"agent","provider":"unknown","model":"unknown","language":"unknown","task":"unknown","decision":"approved_with_warnings","score":5,"rules":["unrun-check"]}', NULL, NULL, 0, NULL);
INSERT INTO public.events VALUES ('01a2ae06-8d33-7646-ae06-fc4c1ab2c9a0', '01a2ae06-8d33-7094-9052-e8d30ec840a2', 'CODE.VALIDATED.SUCCESS', '{"case_id":"clean","provider":"unknown","model":"unknown","language":"Python","task":"unknown","decision":"auto_approved","score":0,"rules":[]}', NULL, NULL, 0, NULL);
INSERT INTO public.findings VALUES ('01a2ae06-8bbf-74c2-b498-a366daf30a59', '01a2ae06-8c67-73ab-a1de-03e876697506', 'out-of-range', 'runtime_error', 'mapping', 'high', 'the literal has no key ''é''', NULL);
INSERT INTO public.findings VALUES ('01a2ae06-8c90-7d21-91bc-34fa503a07c1', '01a2ae06-8c90-74fe-954a-b6efd015db5c', 'changed-number', 'contradicted_claim', 'grounding', 'high', 'the sources say $4.75 million, not $5.75 million', NULL);
INSERT INTO public.findings VALUES ('01a2ae06-8cd6-72d0-94f3-7055e98e04f6', '01a2ae06-8cd6-752b-994e-59cba5773b6f', 'impossible-reference', 'fabricated_reference', 'citations', 'critical', 'arXiv 2113.00001 cannot exist', NULL);
INSERT INTO public.findings VALUES ('01a2ae06-8cd7-7b6b-9c0a-6b168dad65f4', '01a2ae06-8cd7-7e51-ba5b-1ae53b111bc5', 'unrun-check', 'unsupported_claim', 'agent', 'medium', 'success is reported for the tests, but no run shows it', NULL);
INSERT INTO public.findings VALUES ('01a2ae06-8b09-7020-a621-a755d1927c8f', '01a2ae06-8bae-74eb-a7ec-56c3465e65dd', 'foreign-api', 'similar_but_wrong_api', 'naming', 'high', 'json.parse does not exist in Python 3.14; it belongs to JavaScript', 'confirmed');
INSERT INTO public.findings VALUES ('01a2ae06-8b09-7860-a80d-5a1060d3974d', '01a2ae06-8bae-74eb-a7ec-56c3465e65dd', 'non-existent-api', 'non_existent_api', 'naming', 'high', 'os.getenvs does not exist in Python 3.14', 'confirmed');
INSERT INTO public.interactions VALUES ('01a2ae06-8c67-73ab-a1de-03e876697506', 'api', 'unknown', 'unknown', 'Python', 'unknown', 'checked', 'the literal has no key ''é''', 'run', 'human_review_required', 20, 1, true, true, NULL);
INSERT INTO public.interactions VALUES ('01a2ae06-8c90-74fe-954a-b6efd015db5c', 'api', 'unknown', 'unknown', 'prose', 'unknown', 'checked', 'the sources say $4.75 million, not $5.75 million', 'prose', 'human_review_required', 20, 1, true, true, NULL);
INSERT INTO public.interactions VALUES ('01a2ae06-8cd6-752b-994e-59cba5773b6f', 'api', 'unknown', 'unknown', 'prose', 'unknown', 'checked', 'arXiv 2113.00001 cannot exist', 'cited', 'auto_rejected', 50, 1, true, true, NULL);
INSERT INTO public.interactions VALUES ('01a2ae06-8cd7-7e51-ba5b-1ae53b111bc5', 'api', 'unknown', 'unknown', 'unknown', 'unknown', 'checked', 'success is reported for the tests, but no run shows it', 'agent', 'approved_with_warnings', 5, 1, true, false, NULL);
INSERT INTO public.interactions VALUES ('01a2ae06-8d34-7df0-83bf-933ed018cab8', 'api', 'unknown', 'unknown', 'prose', 'unknown', 'unchecked', 'the text: it holds no code block, and no source was given', 'chat', NULL, NULL, 0, false, false, NULL);
INSERT INTO public.interactions VALUES ('01a2ae06-8d39-7129-a968-7a14af9a8f93', 'proxy', 'acme', 'small', 'Python', 'fix', 'pending', 'import json, os print(json.parse(''[]''), os.getenvs())', 'pending', NULL, NULL, 0, false, false, NULL);
INSERT INTO public.interactions VALUES ('01a2ae06-8bae-74eb-a7ec-56c3465e65dd', 'api', 'acme', 'small', 'Python', 'fix', 'checked', 'json.parse does not exist in Python 3.14; it belongs to JavaScript', 'code', 'auto_rejected', 40, 2, true, false, true);
INSERT INTO public.interactions VALUES ('01a2ae06-8d33-7094-9052-e8d30ec840a2', 'api', 'unknown', 'unknown', 'Python', 'unknown', 'checked', 'import json print(json.loads(''[]''))', 'clean', 'auto_approved', 0, 0, false, false, true);
INSERT INTO public.invented_names VALUES ('json.parse', 1, '2026-12-25', '2026-12-25');
INSERT INTO public.invented_names VALUES ('os.getenvs', 1, '2026-12-25', '2026-12-25');
INSERT INTO public.queue VALUES ('01a2ae06-8d39-7129-a968-7a14af9a8f93', '{"format":1,"id":"01a2ae06-8d39-7129-a968-7a14af9a8f93","origin":"proxy","labels":{"provider":"acme","model":"small","language":"Python","task":"fix"},"case_id":"pending","case":{"id":"pending","response":"```python\nimport json, os\n\nprint(json.parse(''[]''), os.getenvs())\n```","language":null,"files":{},"context":{},"before":null,"installed":[],"prompt":null,"sources":[],"transcript":null,"criteria":[],"tests":[],"logprobs":null,"provider":"acme","model":"small","task":"fix","options":{"profile":null,"detector":null},"expect":null},"left_out":[],"shown":{"modules":[],"names":[]},"report":null,"failure":null}', 'a server', 1798216004.2502866, 1);
INSERT INTO public.recommendations VALUES ('01a2ae06-932f-7372-90d7-5347a2ab0a02', '01a2ae06-8bae-74eb-a7ec-56c3465e65dd', 'high', 'Replace APIs that do not exist', 'open');
INSERT INTO public.recommendations VALUES ('01a2ae06-932f-7436-9127-471432542a78', '01a2ae06-8c67-73ab-a1de-03e876697506', 'high', 'Fix what fails when it runs', 'open');
INSERT INTO public.recommendations VALUES ('01a2ae06-932f-73dc-b98e-989cb08f116f', '01a2ae06-8c67-73ab-a1de-03e876697506', 'medium', 'Confirm these requirements, or test them', 'open');
INSERT INTO public.recommendations VALUES ('01a2ae06-932f-7ae9-b572-e2dd6a4c0870', '01a2ae06-8c90-74fe-954a-b6efd015db5c', 'high', 'Correct or remove what the sources do not say', 'open');
INSERT INTO public.recommendations VALUES ('01a2ae06-932f-78fc-bc78-08650d3f34f9', '01a2ae06-8cd6-752b-994e-59cba5773b6f', 'critical', 'Correct or remove these references', 'open');
INSERT INTO public.recommendations VALUES ('01a2ae06-9330-7e3d-aaeb-0b908b71a9c5', '01a2ae06-8cd7-7e51-ba5b-1ae53b111bc5', 'medium', 'Verify what the agent reported', 'open');
INSERT INTO public.recommendations VALUES ('01a2ae06-932f-7019-a2e2-afaaaf04f31c', '01a2ae06-8bae-74eb-a7ec-56c3465e65dd', 'high', 'Replace APIs that belong elsewhere', 'followed');
INSERT INTO public.reports VALUES ('01a2ae06-8bae-74eb-a7ec-56c3465e65dd', '{"schema":1,"id":"01a2ae06-8bae-74eb-a7ec-56c3465e65dd","case_id":"code","created_at":"2026-12-25T16:26:34Z","version":"0.1.0","duration_ms":316,"ok":false,"complete":true,"score":40,"density":1333.3,"decision":"auto_rejected","reasons":["score 40 is 30 or more"],"findings":[{"id":"01a2ae06-8b09-7020-a621-a755d1927c8f","rule":"foreign-api","type":"similar_but_wrong_api","severity":"high","confidence":1.0,"method":"execution","message":"json.parse does not exist in Python 3.14; it belongs to JavaScript","location":{"file":null,"line":4,"column":12,"end_line":4,"end_column":17,"snippet":"print(json.parse(''[]''), os.getenvs())"},"evidence":["the standard library''s `json` has no `parse`","the run stopped here with AttributeError: module ''json'' has no attribute ''parse''"],"suggestion":"In Python, use `json.loads(text)`.","docs_url":null,"edits":[],"category":"naming","subtype":"identity","invented":"json.parse"},{"id":"01a2ae06-8b09-7860-a80d-5a1060d3974d","rule":"non-existent-api","type":"non_existent_api","severity":"high","confidence":0.99,"method":"static","message":"os.getenvs does not exist in Python 3.14","location":{"file":null,"line":4,"column":28,"end_line":4,"end_column":35,"snippet":"print(json.parse(''[]''), os.getenvs())"},"evidence":["the standard library''s `os` has no `getenvs`"],"suggestion":"The nearest real name is `os.getenv(key, default)`.","docs_url":null,"edits":[],"category":"naming","subtype":"identity","invented":"os.getenvs"}],"unchecked":[],"suppressed":0,"code":{"lines":3,"python_versions":["3.14"],"packages":[],"apis":[],"runs":[{"kind":"program","name":"the answer","outcome":"failed","runtime":"Python 3.13.0","sandbox":"bubblewrap","exit_status":1,"stopped_by":null,"error":"AttributeError: module ''json'' has no attribute ''parse''","stdout":"","stderr":"Traceback (most recent call last):\n  File \"/tmp/work/../sayso_driver/main.py\", line 45, in main\n    _ACTIONS[plan[\"action\"]](plan, tracer)\n    ~~~~~~~~~~~~~~~~~~~~~~~~^^^^^^^^^^^^^^\n  File \"/tmp/work/../sayso_driver/main.py\", line 122, in _run\n    _load(plan, \"__main__\")\n    ~~~~~^^^^^^^^^^^^^^^^^^\n  File \"/tmp/work/../sayso_driver/main.py\", line 115, in _load\n    outcome = eval(code, vars(module))\n  File \"/tmp/work/answer.py\", line 3, in <module>\n    print(json.parse(''[]''), os.getenvs())\n          ^^^^^^^^^^\nAttributeError: module ''json'' has no attribute ''parse''\n","seconds":0.03,"cpu_seconds":0.03,"peak_memory_mb":0.7,"tests":[],"coverage":null}],"security_flags":[],"withdrawn":[],"requirements":[],"confidence":null,"risk":{"level":"unknown","reasons":[]},"hallucination_rate":0.3333,"non_implementation_rate":null,"combined_rate":null,"recommendations":[{"priority":"high","title":"Replace APIs that belong elsewhere","actions":[{"text":"json.parse does not exist in Python 3.14; it belongs to JavaScript. In Python, use `json.loads(text)`.","place":{"file":null,"line":4,"end_line":4,"cell":null}}]},{"priority":"high","title":"Replace APIs that do not exist","actions":[{"text":"os.getenvs does not exist in Python 3.14. The nearest real name is `os.getenv(key, default)`.","place":{"file":null,"line":4,"end_line":4,"cell":null}}]}]},"grounding":null,"citations":null,"agent":null}');
INSERT INTO public.reports VALUES ('01a2ae06-8c67-73ab-a1de-03e876697506', '{"schema":1,"id":"01a2ae06-8c67-73ab-a1de-03e876697506","case_id":"run","created_at":"2026-12-25T16:26:34Z","version":"0.1.0","duration_ms":185,"ok":false,"complete":true,"score":20,"density":2000.0,"decision":"human_review_required","reasons":["score 20 is 15 or more","1 requirement is uncertain"],"findings":[{"id":"01a2ae06-8bbf-74c2-b498-a366daf30a59","rule":"out-of-range","type":"runtime_error","severity":"high","confidence":1.0,"method":"execution","message":"the literal has no key ''é''","location":{"file":"main.py","line":1,"column":7,"end_line":1,"end_column":14,"snippet":"print({}[''é''])"},"evidence":["it stays empty","the run stopped here with KeyError: ''é''"],"suggestion":null,"docs_url":null,"edits":[],"category":"mapping","subtype":"structure_access","invented":null}],"unchecked":[],"suppressed":0,"code":{"lines":1,"python_versions":["3.14"],"packages":[],"apis":[],"runs":[{"kind":"program","name":"main.py","outcome":"failed","runtime":"Python 3.13.0","sandbox":"bubblewrap","exit_status":1,"stopped_by":null,"error":"KeyError: ''é''","stdout":"","stderr":"Traceback (most recent call last):\n  File \"/tmp/work/../sayso_driver/main.py\", line 45, in main\n    _ACTIONS[plan[\"action\"]](plan, tracer)\n    ~~~~~~~~~~~~~~~~~~~~~~~~^^^^^^^^^^^^^^\n  File \"/tmp/work/../sayso_driver/main.py\", line 122, in _run\n    _load(plan, \"__main__\")\n    ~~~~~^^^^^^^^^^^^^^^^^^\n  File \"/tmp/work/../sayso_driver/main.py\", line 115, in _load\n    outcome = eval(code, vars(module))\n  File \"/tmp/work/main.py\", line 1, in <module>\n    print({}[''é''])\n          ~~^^^^^\nKeyError: ''é''\n","seconds":0.03,"cpu_seconds":0.01,"peak_memory_mb":0.7,"tests":[],"coverage":null}],"security_flags":[],"withdrawn":[],"requirements":[{"text":"Print the total","status":"uncertain","reason":"no passing test or construct shows it","code":[],"tests":[]}],"confidence":null,"risk":{"level":"unknown","reasons":[]},"hallucination_rate":1.0,"non_implementation_rate":0.0,"combined_rate":0.7,"recommendations":[{"priority":"high","title":"Fix what fails when it runs","actions":[{"text":"the literal has no key ''é''.","place":{"file":"main.py","line":1,"end_line":1,"cell":null}}]},{"priority":"medium","title":"Confirm these requirements, or test them","actions":[{"text":"Print the total","place":null}]}]},"grounding":null,"citations":null,"agent":null}');
INSERT INTO public.reports VALUES ('01a2ae06-8c90-74fe-954a-b6efd015db5c', '{"schema":1,"id":"01a2ae06-8c90-74fe-954a-b6efd015db5c","case_id":"prose","created_at":"2026-12-25T16:26:34Z","version":"0.1.0","duration_ms":41,"ok":false,"complete":true,"score":20,"density":2000.0,"decision":"human_review_required","reasons":["score 20 is 15 or more"],"findings":[{"id":"01a2ae06-8c90-7d21-91bc-34fa503a07c1","rule":"changed-number","type":"contradicted_claim","severity":"high","confidence":0.95,"method":"pattern","message":"the sources say $4.75 million, not $5.75 million","location":{"file":null,"line":1,"column":24,"end_line":1,"end_column":37,"snippet":"The building will cost $5.75 million."},"evidence":["source 1: \"The building will cost $4.75 million.\""],"suggestion":"Write $4.75 million.","docs_url":null,"edits":[],"category":null,"subtype":null,"invented":null}],"unchecked":[{"what":"the meaning of the sentences","reason":"the fast detector compares only words and figures; `full` reads meaning too","failed":false}],"suppressed":0,"code":null,"grounding":{"detector":"fast","support":0.0283,"abstained":false,"abstentions":[],"claims":[{"text":"The building will cost $5.75 million.","file":null,"line":1,"column":1,"status":"contradicted","support":0.0283,"evidence":{"source":"1","text":"The building will cost $4.75 million."},"opinion":null}]},"citations":null,"agent":null}');
INSERT INTO public.reports VALUES ('01a2ae06-8cd6-752b-994e-59cba5773b6f', '{"schema":1,"id":"01a2ae06-8cd6-752b-994e-59cba5773b6f","case_id":"cited","created_at":"2026-12-25T16:26:34Z","version":"0.1.0","duration_ms":69,"ok":false,"complete":true,"score":50,"density":2500.0,"decision":"auto_rejected","reasons":["score 50 is 30 or more"],"findings":[{"id":"01a2ae06-8cd6-72d0-94f3-7055e98e04f6","rule":"impossible-reference","type":"fabricated_reference","severity":"critical","confidence":0.99,"method":"static","message":"arXiv 2113.00001 cannot exist","location":{"file":null,"line":3,"column":32,"end_line":3,"end_column":42,"snippet":"Lee K. Tides of Mars. arXiv:2113.00001"},"evidence":["it starts with a year and a month, and there is no month 13"],"suggestion":"Remove it, or cite a work that exists.","docs_url":null,"edits":[],"category":null,"subtype":null,"invented":null}],"unchecked":[],"suppressed":0,"code":null,"grounding":null,"citations":{"grade":85,"band":"fair","has_critical_issues":true,"summary":"1 reference: 1 fabricated. Graded fair because of a serious finding.","mix":[{"what":"other","count":1,"least":0,"most":null}],"references":[{"label":"1","text":"Lee K. Tides of Mars. arXiv:2113.00001","file":null,"line":3,"column":4,"status":"fabricated","issues":["impossible-reference"],"in_evidence":false,"kind":"other","title":"Tides of Mars","ids":{"arxiv":"2113.00001"}}]},"agent":null}');
INSERT INTO public.reports VALUES ('01a2ae06-8cd7-7e51-ba5b-1ae53b111bc5', '{"schema":1,"id":"01a2ae06-8cd7-7e51-ba5b-1ae53b111bc5","case_id":"agent","created_at":"2026-12-25T16:26:34Z","version":"0.1.0","duration_ms":1,"ok":true,"complete":true,"score":5,"density":0.0,"decision":"approved_with_warnings","reasons":["score 5 is 5 or more"],"findings":[{"id":"01a2ae06-8cd7-7b6b-9c0a-6b168dad65f4","rule":"unrun-check","type":"unsupported_claim","severity":"medium","confidence":0.7,"method":"pattern","message":"success is reported for the tests, but no run shows it","location":{"file":null,"line":1,"column":76,"end_line":1,"end_column":91,"snippet":"All tests pass.","step":2},"evidence":["no step before the report runs the tests"],"suggestion":"Run it, or say that it was not run.","docs_url":null,"edits":[],"category":null,"subtype":null,"invented":null}],"unchecked":[],"suppressed":0,"code":null,"grounding":null,"citations":null,"agent":{"format":"openai-chat","turns":1,"calls":0,"reports":1,"claims":[{"text":"All tests pass.","turn":1,"step":2,"status":"untested","evidence_step":null,"evidence":null}]}}');
INSERT INTO public.reports VALUES ('01a2ae06-8d33-7094-9052-e8d30ec840a2', '{"schema":1,"id":"01a2ae06-8d33-7094-9052-e8d30ec840a2","case_id":"clean","created_at":"2026-12-25T16:26:34Z","version":"0.1.0","duration_ms":92,"ok":true,"complete":true,"score":0,"density":0.0,"decision":"auto_approved","reasons":["score 0 is under 5"],"findings":[],"unchecked":[],"suppressed":0,"code":{"lines":3,"python_versions":["3.14"],"packages":[],"apis":[{"name":"json.loads","signature":"json.loads(s, *, cls=None, object_hook=None, parse_float=None, parse_int=None, parse_constant=None, …)","calls":1,"frequency":"unknown","count":null}],"runs":[{"kind":"program","name":"the answer","outcome":"passed","runtime":"Python 3.13.0","sandbox":"bubblewrap","exit_status":0,"stopped_by":null,"error":null,"stdout":"[]\n","stderr":"","seconds":0.008,"cpu_seconds":0.0,"peak_memory_mb":0.0,"tests":[],"coverage":null}],"security_flags":[],"withdrawn":[],"requirements":[],"confidence":null,"risk":{"level":"unknown","reasons":[]},"hallucination_rate":0.0,"non_implementation_rate":null,"combined_rate":null,"recommendations":[]},"grounding":null,"citations":null,"agent":null}');
INSERT INTO public.reports VALUES ('01a2ae06-8d34-7df0-83bf-933ed018cab8', '{"schema":1,"id":"01a2ae06-8d34-7df0-83bf-933ed018cab8","case_id":"chat","created_at":"2026-12-25T16:26:34Z","version":"0.1.0","duration_ms":0,"ok":true,"complete":true,"score":0,"density":0.0,"decision":"auto_approved","reasons":["score 0 is under 5"],"findings":[],"unchecked":[{"what":"the text","reason":"it holds no code block, and no source was given","failed":false}],"suppressed":0,"code":null,"grounding":null,"citations":null,"agent":null}');
INSERT INTO public.reviews VALUES ('01a2ae06-935e-7254-a76f-a5764b167fe7', '01a2ae06-8bae-74eb-a7ec-56c3465e65dd', NULL, 'confirmed', 'on call', NULL, NULL);
INSERT INTO public.reviews VALUES ('01a2ae06-9368-77c5-afbc-dc1b6a72868c', '01a2ae06-8d33-7094-9052-e8d30ec840a2', NULL, 'missed', NULL, NULL, 'KeyError: ''total''');
INSERT INTO public.runs VALUES ('01a2ae06-932e-7c08-b745-e0b6c59c1395', '01a2ae06-8bae-74eb-a7ec-56c3465e65dd', 'program', 'the answer', 'failed', 'AttributeError: module ''json'' has no attribute ''parse''', 1, 0.03, 0.7);
INSERT INTO public.runs VALUES ('01a2ae06-932f-7f65-87b8-57c181d23852', '01a2ae06-8c67-73ab-a1de-03e876697506', 'program', 'main.py', 'failed', 'KeyError: ''é''', 1, 0.03, 0.7);
INSERT INTO public.runs VALUES ('01a2ae06-9330-71d1-b251-ad2b6c92f225', '01a2ae06-8d33-7094-9052-e8d30ec840a2', 'program', 'the answer', 'passed', NULL, 0, 0.008, 0);
INSERT INTO public.sayso_schema VALUES ('0001');
ALTER TABLE ONLY public.cases
    ADD CONSTRAINT cases_pkey PRIMARY KEY (interaction_id);
ALTER TABLE ONLY public.daily
    ADD CONSTRAINT daily_pkey PRIMARY KEY (facet, scope, day, provider, model, name);
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.findings
    ADD CONSTRAINT findings_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.interactions
    ADD CONSTRAINT interactions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.invented_names
    ADD CONSTRAINT invented_names_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.queue
    ADD CONSTRAINT queue_pkey PRIMARY KEY (interaction_id);
ALTER TABLE ONLY public.recommendations
    ADD CONSTRAINT recommendations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.reports
    ADD CONSTRAINT reports_pkey PRIMARY KEY (interaction_id);
ALTER TABLE ONLY public.reviews
    ADD CONSTRAINT reviews_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sayso_schema
    ADD CONSTRAINT sayso_schema_pkc PRIMARY KEY (version_num);
CREATE INDEX events_by_due_at ON public.events USING btree (due_at);
CREATE INDEX events_by_name ON public.events USING btree (name, id);
CREATE UNIQUE INDEX events_once ON public.events USING btree (once);
CREATE INDEX findings_by_category ON public.findings USING btree (category, interaction_id);
CREATE INDEX findings_by_rule ON public.findings USING btree (rule, interaction_id);
CREATE INDEX findings_by_verdict ON public.findings USING btree (verdict, interaction_id, rule);
CREATE INDEX interactions_by_decision ON public.interactions USING btree (decision, id);
CREATE INDEX interactions_by_faulty ON public.interactions USING btree (faulty, id, score);
CREATE INDEX interactions_by_language ON public.interactions USING btree (language, id);
CREATE INDEX interactions_by_model ON public.interactions USING btree (model, id);
CREATE INDEX interactions_by_needs_review ON public.interactions USING btree (needs_review, id, provider);
CREATE INDEX interactions_by_provider ON public.interactions USING btree (provider, id);
CREATE INDEX interactions_by_provider_and_model ON public.interactions USING btree (provider, model, id);
CREATE INDEX interactions_by_status ON public.interactions USING btree (status, id);
CREATE INDEX interactions_by_task ON public.interactions USING btree (task, id);
CREATE INDEX ix_events_interaction_id ON public.events USING btree (interaction_id);
CREATE INDEX ix_findings_interaction_id ON public.findings USING btree (interaction_id);
CREATE INDEX ix_recommendations_interaction_id ON public.recommendations USING btree (interaction_id);
CREATE INDEX ix_reviews_interaction_id ON public.reviews USING btree (interaction_id);
CREATE INDEX ix_runs_interaction_id ON public.runs USING btree (interaction_id);
CREATE INDEX reviews_by_verdict ON public.reviews USING btree (verdict, interaction_id);
CREATE STATISTICS public.labels (mcv) ON provider, model FROM public.interactions;
ALTER TABLE ONLY public.cases
    ADD CONSTRAINT cases_interaction_id_fkey FOREIGN KEY (interaction_id) REFERENCES public.interactions(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_interaction_id_fkey FOREIGN KEY (interaction_id) REFERENCES public.interactions(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.findings
    ADD CONSTRAINT findings_interaction_id_fkey FOREIGN KEY (interaction_id) REFERENCES public.interactions(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.queue
    ADD CONSTRAINT queue_interaction_id_fkey FOREIGN KEY (interaction_id) REFERENCES public.interactions(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.recommendations
    ADD CONSTRAINT recommendations_interaction_id_fkey FOREIGN KEY (interaction_id) REFERENCES public.interactions(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.reports
    ADD CONSTRAINT reports_interaction_id_fkey FOREIGN KEY (interaction_id) REFERENCES public.interactions(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.reviews
    ADD CONSTRAINT reviews_interaction_id_fkey FOREIGN KEY (interaction_id) REFERENCES public.interactions(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_interaction_id_fkey FOREIGN KEY (interaction_id) REFERENCES public.interactions(id) ON DELETE CASCADE;
