"""Writes docs/tables.md from the models' YAML. A test fails when the page is out of date."""

import re
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs" / "tables.md"
_INTRODUCTION = """# Tables

<!-- Written by `make docs` from the YAML in models/. Edit that. -->

All are in the schema `main`. A column's name ends in its unit, and a missing value is NULL. `benchhouse tables NAME`
prints the same descriptions. The schema `internal` holds working tables, which may change in any release.
"""


def page() -> str:
    text = "".join(path.read_text() for path in sorted((ROOT / "models").rglob("*.md")))
    shared = dict(re.findall(r"{% docs (\w+) %}\s*(.*?)\s*{% enddocs %}", text, re.S))

    def described(item: dict[str, str]) -> str:
        description = re.sub(r"{{ doc\('(\w+)'\) }}", lambda match: shared[match[1]], item["description"])
        return " ".join(description.split()).replace("|", "\\|")

    sections = [_INTRODUCTION]
    for folder in ("facts", "marts"):
        for path in sorted((ROOT / "models" / folder).glob("*.yml")):
            for model in yaml.safe_load(path.read_text()).get("models", []):
                rows = "".join(f"| `{column['name']}` | {described(column)} |\n" for column in model["columns"])
                sections.append(
                    f"## {model['name']}\n\n{described(model)}\n\n| column | meaning |\n| --- | --- |\n{rows}"
                )
    return "\n".join(sections)


if __name__ == "__main__":
    PAGE.write_text(page())
