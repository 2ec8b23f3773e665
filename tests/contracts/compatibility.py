"""Which changes to a JSON Schema break the events or the readers of an earlier release.

A keyword that is not understood here must stay as it was, so that no unknown change passes.
"""

_NOTES = {"title", "description", "discriminator", "$schema", "$defs"}
_LOWER_BOUNDS = {"minimum", "exclusiveMinimum", "minLength", "minItems"}
_UPPER_BOUNDS = {"maximum", "exclusiveMaximum", "maxLength", "maxItems"}
_COMPARED = {"properties", "required", "items", "additionalProperties", "enum", "const", "default"}


def breaking_changes(old_root, new_root):
    def compare(old, new, path):
        if new is False and old is not False:
            yield f"{path}: is now forbidden"
        if (isinstance(old, bool) and old is new) or new is False or old is False:
            return
        old, new = ({} if schema is True else schema for schema in (old, new))
        if old.get("default") != new.get("default") and "default" in old:
            yield f"{path}: its default changed"
        new_options = _options(new, new_root)
        for option in _options(old, old_root):
            yield from min(
                (list(compare_option(option, other, path)) for other in _alike(option, new_options)), key=len
            )

    def compare_option(old, new, path):
        for keyword in sorted((old.keys() | new.keys()) - _NOTES - _COMPARED):
            if _narrowed(keyword, old.get(keyword), new.get(keyword)):
                yield f"{path}: its {keyword} is narrower"
        if (values := _values(new)) is not None and not set(_values(old) or [object()]) <= set(values):
            yield f"{path}: its enum is narrower"
        for name in sorted(set(new.get("required", [])) - set(old.get("required", []))):
            yield f"{path}.{name}: is newly required"
        for name, field in old.get("properties", {}).items():
            if name not in new.get("properties", {}):
                yield f"{path}.{name}: was removed"
                continue
            if name in old.get("required", []) and name not in new.get("required", []):
                yield f"{path}.{name}: may now be missing"
            yield from compare(field, new["properties"][name], f"{path}.{name}")
        for keyword in ("items", "additionalProperties"):
            yield from compare(old.get(keyword, True), new.get(keyword, True), f"{path}.*")

    return list(compare(old_root, new_root, "event"))


def _options(schema, root):
    if "$ref" in schema:
        return _options(root["$defs"][schema["$ref"].rpartition("/")[2]], root)
    members = schema.get("anyOf") or schema.get("oneOf")
    return [option for member in members for option in _options(member, root)] if members else [schema]


def _alike(option, candidates):
    """The candidates of the same type and kind if there are any, so that a report names the real change."""

    def identity(schema):
        return schema.get("type"), schema.get("properties", {}).get("kind", {}).get("const")

    return [candidate for candidate in candidates if identity(candidate) == identity(option)] or candidates


def _values(schema):
    return [schema["const"]] if "const" in schema else schema.get("enum")


def _narrowed(keyword, old, new):
    if new is None or old == new:
        return False
    if old is not None and keyword in _LOWER_BOUNDS | _UPPER_BOUNDS:
        return new > old if keyword in _LOWER_BOUNDS else new < old
    return True
