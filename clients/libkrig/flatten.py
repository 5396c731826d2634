"""Usage: flatten.py ROOT UMBRELLA HEADER EXPORTS DEPFILE

Joins the core's public headers into one, and lists what they declare for the linker to export.
"""

import re
import sys
from pathlib import Path


def flatten(root: Path, header: Path, seen: list[Path]) -> str:
    if header in seen:
        return ""
    seen.append(header)
    return re.sub(
        r'^#include "(.+)"\n',
        lambda include: flatten(root, root / include[1], seen),
        header.read_text(),
        flags=re.MULTILINE,
    )


def main() -> None:
    root, umbrella, header, exports, depfile = map(Path, sys.argv[1:])
    sources: list[Path] = []
    text = flatten(root, umbrella, sources)
    header.write_text(text)
    names = sorted(set(re.findall(r"\b(kg_\w+)[(\[]", text)))
    exports.write_text(f"{{ global: {'; '.join(names)}; local: *; }};\n")
    paths = (str(source).replace(" ", "\\ ") for source in sources)
    depfile.write_text(f"{header}: {' '.join(paths)}\n")


if __name__ == "__main__":
    main()
