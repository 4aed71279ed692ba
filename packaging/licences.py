"""Copies the licences of the conda packages whose code the portable build holds.

usage: licences.py PREFIX LIBRARIES TARGET
"""

import json
import shutil
import sys
from pathlib import Path

HEADER_ONLY = {
    "cli11",
    "howardhinnant_date",
    "libboost-headers",
    "nlohmann_json",
    "rapidjson",
    "sqlitecpp",
    "tomlplusplus",
    "utfcpp",
}


def main(prefix: Path, libraries: Path, target: Path) -> None:
    bundled = {f"lib/{file.name}" for file in libraries.iterdir()}
    for record in (prefix / "conda-meta").glob("*.json"):
        package = json.loads(record.read_text())
        if package["name"] not in HEADER_ONLY and bundled.isdisjoint(package["files"]):
            continue
        folder = target / package["name"]
        folder.mkdir(parents=True)
        (folder / "ABOUT").write_text(f"{package['name']} {package['version']}, under {package['license']}\n")
        texts = Path(package["extracted_package_dir"], "info/licenses")
        if texts.is_dir():
            shutil.copytree(texts, folder, dirs_exist_ok=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
