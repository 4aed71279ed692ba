"""A Rust package that uses the system's Criterion."""

import shutil
from pathlib import Path

from .tools import BIN, RUSTUP_HOME, need

REGISTRY = Path("/usr/share/cargo/registry")
MANIFEST = (
    '[package]\nname = "demo"\nversion = "0.1.0"\nedition = "2021"\n[dev-dependencies]\ncriterion = "*"\n'
)
SOURCE = f'[source.crates-io]\nreplace-with = "system"\n[source.system]\ndirectory = "{REGISTRY}"\n'


def criterion_project(monkeypatch, benches):
    """Its files, and a command that lacks only the name of one of `benches`."""
    need(
        shutil.which("cargo") and list(REGISTRY.glob("criterion-0.*")),
        "there is no cargo or no librust-criterion-dev",
    )
    monkeypatch.setenv("RUSTUP_HOME", RUSTUP_HOME)
    monkeypatch.setenv("CARGO_PROFILE_BENCH_OPT_LEVEL", "0")
    files = {
        "Cargo.toml": MANIFEST
        + "".join(f'[[bench]]\nname = "{name}"\nharness = false\n' for name in benches),
        ".cargo/config.toml": SOURCE,
        "src/lib.rs": "",
        **{f"benches/{name}.rs": source for name, source in benches.items()},
    }
    # Criterion's own build takes most of the time, so all sides and tests share it.
    return files, f"CARGO_TARGET_DIR={BIN.parent}/criterion cargo bench --offline --bench"
