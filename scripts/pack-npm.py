#!/usr/bin/env python3
"""Writes the npm tarballs to target/npm: the package, and one with the command of each wheel.

scripts/pack-npm.py target/wheels/*.whl
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any
from zipfile import ZipFile

ROOT = Path(__file__).resolve().parent.parent
OUT = ROOT / "target/npm"
# From the names in a wheel's tag to Node's.
SYSTEMS = {"manylinux": "linux", "macosx": "darwin", "win": "win32"}
PROCESSORS = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64", "arm64": "arm64"}


def pack(folder: Path, manifest: dict[str, Any]) -> None:
    (folder / "package.json").write_text(json.dumps(manifest, indent=2) + "\n")
    subprocess.run(["npm", "pack", "--loglevel=warn", folder], cwd=OUT, check=True)


def pack_command(wheel: Path, folder: Path, main: dict[str, Any]) -> str:
    version, tags = re.escape(main["version"]), "|".join(SYSTEMS)
    found = re.fullmatch(
        rf"definienda-{version}-py3-none-({tags}).*_({'|'.join(PROCESSORS)})\.whl", wheel.name
    )
    if not found or not wheel.is_file():
        sys.exit(f"error: {wheel} is no wheel of version {main['version']} for a known platform")
    system, processor = SYSTEMS[found[1]], PROCESSORS[found[2]]
    command = folder / ("definienda.exe" if system == "win32" else "definienda")
    folder.mkdir()
    with ZipFile(wheel) as files:
        command.write_bytes(files.read(f"definienda-{main['version']}.data/scripts/{command.name}"))
    command.chmod(0o755)
    for licence in ROOT.glob("LICENSE-*"):
        shutil.copy(licence, folder)
    name = f"@definienda/{system}-{processor}"
    manifest = {key: main[key] for key in ("version", "license")}
    manifest |= {"description": "The command that `npx definienda` runs", "preferUnplugged": True}
    manifest |= {"os": [system], "cpu": [processor]} | (
        {"libc": ["glibc"]} if system == "linux" else {}
    )
    pack(folder, {"name": name} | manifest)
    return name


def main() -> None:
    if len(sys.argv) < 2 or not (ROOT / "pkg/dist").is_dir():
        sys.exit("error: run `make package wheel`, and name the wheels")
    manifest = json.loads((ROOT / "pkg/package.json").read_text())
    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        names = [
            pack_command(Path(wheel), work / str(at), manifest)
            for at, wheel in enumerate(sys.argv[1:])
        ]
        # Only those that exist, so that npm asks no registry for a name that anyone could take.
        manifest["optionalDependencies"] = dict.fromkeys(names, manifest["version"])
        pack(shutil.copytree(ROOT / "pkg", work / "main"), manifest)


if __name__ == "__main__":
    main()
