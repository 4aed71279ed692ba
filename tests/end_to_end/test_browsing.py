"""The API that the dashboard reads. Every test's answers are also checked against schemas/openapi.yaml."""

import csv
import json
import random
import re

import pytest
from support.openapi import OPERATIONS_SEEN, operations, parameters_of
from support.server import server_command
from support.site import COMMITS, FORMULA, NEW_DRIVER, STEP, fill_history, recording
from support.tools import SLOWER, rendered, rows, verdicts


@pytest.fixture
def site(server):
    fill_history(server)
    return server


def test_a_testbed_with_only_a_branchs_results_is_not_the_default(site):
    token = server_command(*site.args, "token", "create", "--scope", "write").stdout.strip()
    body = {**recording(STEP, "a100", random.Random(1)), "on_default_branch": False}
    body["report"]["previous"]["commit"] = "a" * 40
    body["report"]["current"]["commit"] = body["commits"][0]["id"] = "b" * 40
    assert site.request(site.api + "/runs", "POST", json.dumps(body), token)[0] == 201
    assert [testbed["name"] for testbed in site.get("/testbeds")["testbeds"]] == ["h100", "mi210", "a100"]


def test_a_history_has_intervals_changes_and_pages(site):
    history = site.get("/history?name=array/reverse")
    assert history["testbed"] == "h100" and [one["to_commit"] for one in history["changes"]] == [
        COMMITS[STEP]
    ]
    step = history["points"][STEP - 1]
    assert step["interval"] == pytest.approx([step["ratio"] / 1.01, step["ratio"] * 1.01], abs=2e-6)
    assert [point["commit"] for point in history["points"] if point["testbed_changed"]] == [
        COMMITS[NEW_DRIVER]
    ]
    latest = site.get("/history?name=array/reverse&limit=40")
    older = site.get(f"/history?name=array/reverse&before={latest['next']}")
    assert older["points"] + latest["points"] == history["points"] and older["next"] is None


def test_changes_name_each_commit_once_and_follow_new_results(site, project):
    changes = site.get("/changes")["changes"]
    assert {(one["to_commit"], one["kind"]) for one in changes} == {(COMMITS[STEP], "run")} and len(
        changes
    ) == 4
    site.push(project.base, tip := project.commit(SLOWER))
    site.wait_until_idle()
    assert [one["to_commit"] for one in site.get("/changes")["changes"]] == [tip]
    assert site.get("/changes?testbed=h100")["changes"] == []


def test_zeros_and_a_change_of_unit_are_not_lost(server):
    token = server_command(*server.args, "token", "create", "--scope", "write").stdout.strip()
    for number, (value, unit, verdict) in enumerate(
        [(0, "B", "new"), (0, "pages", "new"), (5, "B", "regressed")], 1
    ):
        run = recording(number, "h100", random.Random(1))
        first = run["report"]["benchmarks"][0]
        run["report"]["benchmarks"] = [
            {**first, "previous": None, "current": value, "ratio": None, "unit": unit, "verdict": verdict}
        ]
        server.request(server.api + "/runs", "POST", json.dumps(run), token)
    assert [(one["before"], one["after"], one["ratio"]) for one in server.get("/changes")["changes"]] == [
        (0, 5, None)
    ]
    assert [len(server.get("/history?name=array/copy" + more)["points"]) for more in ("", "&unit=pages")] == [
        2,
        1,
    ]


def test_benchmarks_and_commits_can_be_searched_and_paged(site):
    first = site.get("/benchmarks?search=ARRAY/&limit=1")
    second = site.get(f"/benchmarks?search=array/&before={first['next']}")
    assert [one["name"] for one in first["benchmarks"] + second["benchmarks"]] == [
        "array/reverse",
        "array/copy",
    ]
    assert len(first["benchmarks"][0]["trend"]) == 30 and not site.get("/benchmarks?search=%25")["benchmarks"]
    assert [one["commit"] for one in site.get("/commits?search=change+5&limit=2")["commits"]] == COMMITS[
        :-3:-1
    ]
    assert [(one["name"], one["driver"]) for one in site.get("/testbeds")["testbeds"]] == [
        ("h100", "580"),
        ("mi210", "580"),
    ]


def test_a_search_takes_words_in_any_order_and_a_full_last_page_has_no_next(site):
    assert [one["name"] for one in site.get("/benchmarks?search=2^20++i64+UNIQUE")["benchmarks"]] == [
        "unique/KeyT=I64/Elements=2^20"
    ]
    assert [one["commit"] for one in site.get("/commits?search=12+change")["commits"]] == [COMMITS[12]]
    for path in ("runs?", "commits?", "benchmarks?", "regressions?", "history?name=array/copy&"):
        key = "points" if "history" in path else path[:-1]
        count = len(site.get(f"/{path}limit=500")[key])
        assert site.get(f"/{path}limit={count}")["next"] is None
        short = site.get(f"/{path}limit={count - 1}")
        assert len(short[key]) == count - 1 and len(site.get(f"/{path}before={short['next']}")[key]) == 1


def test_a_broken_build_shows_its_first_error_and_hides_no_regression(server, project, github):
    other = '[[suite]]\nname = "other"\nbuild = "sh other.sh"\nrun = "cat results.json"\n'
    results = '[{"name": "size", "unit": "B", "value": 1}]'
    project.commit({"benchgate.toml": project.config(other), "other.sh": "", "results.json": results})
    build = "seq 50; echo 'a.cu(3): error: first'; seq 100 200; echo 'a.cu(9): error: later'; exit 1"
    server.pull(1, head := project.commit({**SLOWER, "other.sh": build}, branch="topic"))
    (run,) = server.runs(1)
    assert (run["subject"], run["problems"]) == ("Change times, other.sh", 1)
    report = server.get(f"/runs/{run['id']}/report?wording=true")
    headline = "1 regression in 2 benchmarks; the current side failed to build"
    assert report["wording"]["headline"] == github.final_status(head)["description"] == headline
    lines = report["problems"][0]["log"].splitlines()
    assert lines[:4] == ["49", "50", "a.cu(3): error: first", "100"]
    assert "[…]" in lines and lines[-1] == "a.cu(9): error: later"


def test_any_two_commits_are_compared_by_the_best_evidence(site):
    def compare(previous, current):
        return site.get(f"/compare?previous={COMMITS[previous][:7]}&current={COMMITS[current]}")

    assert rows(compare(STEP - 1, STEP))["array/reverse"]["basis"] == "paired"
    apart = rows(compare(20, 40))
    assert (apart["array/reverse"]["basis"], apart["array/reverse"]["verdict"]) == ("history", "regressed")
    assert apart["array/copy"]["verdict"] == "unchanged"
    across = compare(20, NEW_DRIVER)
    assert verdicts(across)["array/reverse"] == "inconclusive" and "driver" in across["notes"][0]


def test_answers_are_compressed_cached_and_safe_as_csv(site):
    path = site.api + "/history?name=array/copy"
    plain = site.request(path)[1]
    assert site.request(path, headers={"Accept-Encoding": "br, gzip"})[1] == plain
    assert int(site.headers["Content-Length"]) < len(plain) / 3
    assert site.request(path, headers={"If-None-Match": site.headers["ETag"]}) == (304, "")
    for path in ("/benchmarks?", "/runs/1/report?", f"/commits/{COMMITS[1]}?"):
        names = [
            line["name"]
            for line in csv.DictReader(site.request(f"{site.api}{path}format=csv")[1].splitlines())
        ]
        assert "'" + FORMULA in names and len(names) == 10


def test_a_cookie_reads_and_never_writes(serve):
    server = serve(public=False)
    token = server_command(*server.args, "token", "create", "--scope", "write").stdout.strip()
    assert server.request("/api/v1/session", "POST", token="wrong")[0] == 401
    assert (
        server.request("/api/v1/session", "POST", token=token, headers={"Origin": "https://ci.test"})[0]
        == 200
    )
    assert {"HttpOnly", "SameSite=Strict", "Secure"} <= set(server.headers["Set-Cookie"].split("; "))
    cookie = {"Cookie": "other=1; " + server.headers["Set-Cookie"].split(";")[0]}
    assert server.request(server.api + "/jobs", headers=cookie)[0] == 200
    assert server.request(server.api + "/jobs/1/cancel", "POST", headers=cookie)[0] == 401
    assert (
        server.request(server.api + "/regressions/1/accept", "POST", '{"reason": "x"}', headers=cookie)[0]
        == 401
    )
    server_command(*server.args, "token", "revoke", "1")
    assert server.request(server.api + "/jobs", headers=cookie)[0] == 401


def test_comments_and_checks_link_to_the_dashboard(serve, project, github):
    serve(top='public_url = "https://ci.test/bench/"').pull(1, head := project.commit(SLOWER, branch="topic"))
    page = "https://ci.test/bench/#/acme/kernels/jobs/1"
    assert github.final_status(head)["target_url"] == page and f'href="{page}"' in rendered(
        github.reports()[0]
    )


def test_pruning_keeps_each_commits_summary(site, project):
    site.pull(1, project.commit(SLOWER, branch="topic"))
    site.wait_until_idle()
    run = site.get("/runs?pull_request=1")["runs"][0]["id"]
    summary = site.get(f"/commits/{COMMITS[STEP]}")
    assert "cp times built" in site.request(site.api + "/jobs/1/logs/kernels.current.build.log")[1]
    assert site.request(site.api + "/jobs/1/logs/..%2Fjob.json")[0] == 404
    assert server_command(*site.args, "prune", "--older-than", "90d").stdout == "Pruned 0 runs.\n"
    assert server_command(*site.args, "prune", "--older-than", "1ms").stdout == f"Pruned {run} runs.\n"

    assert site.get(f"/commits/{COMMITS[STEP]}") == summary and site.get("/jobs/1/logs")["logs"] == []
    assert site.request(f"{site.api}/runs/{summary['run']}/report")[0] == 410
    reverse = rows(site.get(f"/runs/{run}/report"))["reverse"]
    assert reverse["verdict"] == "regressed" and reverse["samples"]["current"] == []
    assert "paired rounds" in site.get(f"/runs/{run}/report?wording=true")["wording"]["context"]


def test_every_operation_and_parameter_is_as_described(site, project):
    site.pull(1, project.base)
    site.wait_until_idle()
    token = server_command(*site.args, "token", "create", "--scope", "write").stdout.strip()
    values = {"owner": "acme", "repo": "kernels", "id": "1", "commit": COMMITS[2], "log": "progress.log"}
    required = {"name": "array/copy", "previous": COMMITS[1], "current": COMMITS[2]}
    baseline = {
        "suite": "kernels",
        "testbed": "h100",
        "commit": COMMITS[2],
        "candidates": [],
        "knows_ancestry": False,
    }
    for method, template in sorted(operations() - {("post", "/repositories/{owner}/{repo}/runs")}):
        path = "/api/v1" + re.sub("{(.*?)}", lambda match: values[match[1]], template)
        parameters = parameters_of(method, template)
        path += "?" + "".join(
            f"{one['name']}={required[one['name']]}&" for one in parameters if one.get("required")
        )
        if template.endswith("/cancel"):
            site.pull(2, "f" * 40, draft=True)
            path = path.replace("/1/", "/2/")
        body = baseline if "baseline" in path else {"reason": "needed"} if "accept" in path else None
        assert site.request(path, method.upper(), body and json.dumps(body), token)[0] < 300, path
        for parameter in (one for one in parameters if one["schema"].get("type") != "string"):
            status, text = site.request(f"{path}{parameter['name']}=nonsense")
            assert status == 400 and parameter["name"] in text
    assert OPERATIONS_SEEN == operations()
    assert [
        site.request(site.api + path)[0]
        for path in ("/commits/fffffff", "/jobs/99/logs", "/changes?testbed=x")
    ] == [404] * 3
