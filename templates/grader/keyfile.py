"""INI-style files: [group] headers and key=value lines."""

from .textfile import split_lines


def parse_keyfile(text: str) -> dict[str, dict[str, str]] | None:
    """Return each group's values by key, or None if the text is no keyfile."""
    if "[" not in text:
        return None
    groups: dict[str, dict[str, str]] = {}
    name = ""
    for line in split_lines(text):
        trimmed = line.strip(" \t")
        if not trimmed or trimmed[0] in "#;":
            continue
        if trimmed[0] == "[" and trimmed[-1] == "]" and trimmed != "[]":
            name = trimmed[1:-1]
            groups.setdefault(name, {})
            continue
        key, found, value = line.partition("=")
        key = key.strip(" \t")
        if not found or not key:
            return None
        groups.setdefault(name, {})[key] = value.lstrip(" \t")
    return groups if name else None
