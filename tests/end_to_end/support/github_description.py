"""Checks requests against GitHub's own OpenAPI description, which ci/test downloads."""

import functools
import json
import re

import jsonschema

from .tools import PROJECT

DESCRIPTION = PROJECT / ".cache/api.github.com.json"


@functools.cache
def description():
    return json.loads(DESCRIPTION.read_text())


def resolved(node):
    while "$ref" in node:
        node = functools.reduce(dict.get, node["$ref"].split("/")[1:], description())
    return node


@functools.cache
def operation_for(method, path):
    """With the values in the path. A fixed segment wins over a parameter."""
    for template, item in sorted(description()["paths"].items(), key=lambda entry: entry[0].count("{")):
        if method.lower() in item and template.count("/") == path.count("/"):
            pairs = list(zip(template.split("/"), path.split("/")))
            if all(wanted == given or wanted.startswith("{") for wanted, given in pairs):
                return item[method.lower()], {
                    name[1:-1]: value for name, value in pairs if name.startswith("{")
                }
    raise AssertionError(f"GitHub has no {method} {path}")


def validate(value, schema):
    resolver = jsonschema.RefResolver("", description())
    jsonschema.Draft4Validator(schema, resolver=resolver).validate(value)


def check_request(method, path, query, body):
    """Returns the operation's name. Unlike GitHub, it also refuses names that the description lacks."""
    operation, in_path = operation_for(method, path)
    parameters = {
        parameter["name"]: parameter for parameter in map(resolved, operation.get("parameters", []))
    }
    given = {**in_path, **query}
    assert (
        {name for name, parameter in parameters.items() if parameter.get("required")}
        <= set(given)
        <= set(parameters)
    )
    for name, text in given.items():
        schema = resolved(parameters[name]["schema"])
        validate(int(text) if schema["type"] == "integer" else text, schema)
        assert schema.get("format") != "date-time" or re.fullmatch(r"[\d-]{10}T[\d:]{8}Z", text)
    if body is None:
        assert not operation.get("requestBody", {}).get("required")
    else:
        schema = resolved(operation["requestBody"]["content"]["application/json"]["schema"])
        validate(body, schema)
        assert set(body) <= set(schema["properties"])
    return operation["operationId"]
