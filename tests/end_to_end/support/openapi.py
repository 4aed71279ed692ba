"""Checks the server's answers against schemas/openapi.yaml."""

import functools
import json
import re
import urllib.parse

import jsonschema
import yaml

from .tools import PROJECT

OPERATIONS_SEEN = set()


@functools.cache
def description():
    return yaml.safe_load((PROJECT / "schemas/openapi.yaml").read_text())


def operations():
    return {
        (method, path)
        for path, item in description()["paths"].items()
        for method in item
        if method != "parameters"
    }


def parameters_of(method, path):
    listed = description()["paths"][path][method].get("parameters", [])
    return [
        description()["components"]["parameters"][one["$ref"].split("/")[-1]] if "$ref" in one else one
        for one in listed
    ]


def check_answer(method, target, status, content_type, text):
    url = urllib.parse.urlsplit(target.removeprefix("/api/v1"))
    if status >= 400:
        assert list(json.loads(text)) == ["error"]
        return
    (operation,) = (
        one
        for one in operations()
        if one[0] == method.lower() and re.fullmatch(re.sub("{.*?}", "[^/]+", one[1]), url.path)
    )
    OPERATIONS_SEEN.add(operation)
    assert set(urllib.parse.parse_qs(url.query)) <= {one["name"] for one in parameters_of(*operation)}
    content = description()["paths"][operation[1]][operation[0]]["responses"][str(status)]["content"][
        content_type.split(";")[0]
    ]
    if "schema" not in content:
        return
    is_report = content["schema"].get("$ref", "").endswith("/Report")
    schema = (
        json.loads((PROJECT / "schemas/report.schema.json").read_text())
        if is_report
        else {**content["schema"], "components": description()["components"]}
    )
    jsonschema.Draft202012Validator(schema).validate(json.loads(text))
