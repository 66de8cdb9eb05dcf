"""Files that a release wrote or read, in a folder for each version of the formats. Never change one."""

from pathlib import Path

VERSIONS = sorted(Path(__file__).parent.glob("version-*"))


def stored_certificates():
    """The text of each, by its place. ``more-certificates.jsonl`` has the other forms of problems and proofs."""
    texts = {}
    for folder in VERSIONS:
        for path in sorted(folder.glob("certificates/*.json")):
            texts[f"{folder.name}/{path.stem}"] = path.read_text(encoding="utf-8")
        for path in folder.glob("more-certificates.jsonl"):
            lines = path.read_text(encoding="utf-8").splitlines()
            texts |= {f"{folder.name}/line {number}": line for number, line in enumerate(lines, 1)}
    return texts
