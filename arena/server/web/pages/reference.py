"""The API's reference, read from its OpenAPI schema."""

import json
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse
from markupsafe import Markup

from arena.server.web.access import Who
from arena.server.web.rendering import page

router = APIRouter(include_in_schema=False)

Schema = Mapping[str, Any]

_BOUNDS = {"minimum": "from", "exclusiveMinimum": "above", "maximum": "up to"}


class SchemaField(NamedTuple):
    name: str
    type: Markup
    is_required: bool
    notes: Markup


class Operation(NamedTuple):
    method: str
    path: str
    description: Markup
    parameters: list[SchemaField]
    body: Markup | None
    status: str
    answer: Markup | None


class Model(NamedTuple):
    key: str
    name: str
    description: Markup
    fields: list[SchemaField]


@router.get("/api")
def reference_page(request: Request, viewer: Who) -> HTMLResponse:
    schema, topics = request.app.openapi(), defaultdict(list)
    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            topics[operation["tags"][0]].append(_operation(method, path, operation))
    models = [
        _model(key, model)
        for key, model in schema["components"]["schemas"].items()
        if not key.startswith("Page_")
    ]
    models.sort(key=lambda model: model.name)
    return page(request, "reference.html", topics=topics, models=models)


def _operation(method: str, path: str, operation: Schema) -> Operation:
    parameters = [
        _field(each["name"], each["schema"], each["required"])
        for each in operation.get("parameters", ())
        if each["in"] == "query"
    ]
    status = min(operation["responses"])
    return Operation(
        method.upper(),
        path,
        _prose(operation.get("description", "")),
        parameters,
        _content(operation.get("requestBody", {})),
        status,
        _content(operation["responses"][status]),
    )


def _model(key: str, model: Schema) -> Model:
    required, properties = model.get("required", ()), model.get("properties", {})
    fields = [_field(name, each, name in required) for name, each in properties.items()]
    return Model(key, _name(key), _prose(model.get("description", "")), fields)


def _field(name: str, schema: Schema, is_required: bool) -> SchemaField:
    notes = [schema.get("description", "")]
    if bounds := [f"{words} {schema[key]:,.0f}" for key, words in _BOUNDS.items() if key in schema]:
        notes.append(f"{', '.join(bounds).capitalize()}.")
    if schema.get("default") not in (None, "", {}):
        notes.append(f"By default `{json.dumps(schema['default'])}`.")
    return SchemaField(name, _type(schema), is_required, _prose(" ".join(notes)))


def _content(message: Schema) -> Markup | None:
    return next((_type(each["schema"]) for each in message.get("content", {}).values()), None)


def _type(schema: Schema) -> Markup:
    if "$ref" in schema:
        return _link(schema["$ref"].rpartition("/")[2])
    if "anyOf" in schema:
        return Markup(" or ").join(map(_type, schema["anyOf"]))
    if "enum" in schema:
        return Markup(" or ").join(map(json.dumps, schema["enum"]))
    if "prefixItems" in schema:
        return Markup("[{}]").format(Markup(", ").join(map(_type, schema["prefixItems"])))
    if "items" in schema:
        return "list of " + _type(schema["items"])
    if isinstance(values := schema.get("additionalProperties"), dict):
        return "map to " + _type(values)
    return Markup.escape(schema.get("format") or schema.get("type", "anything"))


def _link(key: str) -> Markup:
    """Link to a model.

    Pydantic calls `Page[Team]` Page_Team_, and a page of objects Page_dict_….
    """
    if key.startswith("Page_"):
        item = key.removeprefix("Page_").removesuffix("_")
        return "page of " + (Markup("object") if item.startswith("dict_") else _link(item))
    return Markup('<a href="#{}">{}</a>').format(key, _name(key))


def _name(key: str) -> str:
    """Name a model. Where two share a name, the key starts with the module."""
    return key.rpartition("__")[2]


def _prose(text: str) -> Markup:
    """Mark up a description, in which what is between backticks is code."""
    return Markup().join(
        Markup("<code>{}</code>").format(part) if place % 2 else part
        for place, part in enumerate(text.split("`"))
    )
