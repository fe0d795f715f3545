"""Build dist/gdtutor, a folder that runs without Python: python3 .ci/standalone.py"""

import os
import subprocess
import sys
import venv
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
WORK = PROJECT / "build" / "standalone"
PYTHON = WORK / "venv" / ("Scripts" if os.name == "nt" else "bin") / "python"

# Windows and macOS want the icon as pixels.
DRAW_ICON = (
    "import sys; from PySide6.QtGui import QImageReader; from PySide6.QtCore import QSize;"
    "r = QImageReader(sys.argv[1]); r.setScaledSize(QSize(256, 256)); r.read().save(sys.argv[2])"
)
# These are imported by name, or read their own data files.
TAKEN_WHOLE = ("gdtutor", "ziamath", "ziafont", "latex2mathml", "docx")


def run(*arguments: object) -> None:
    subprocess.run([str(PYTHON), *map(str, arguments)], cwd=WORK, check=True)


def main() -> None:
    venv.create(WORK / "venv", with_pip=True, clear=True)
    run("-m", "pip", "install", "--quiet", PROJECT, "pyinstaller", "pillow")
    run("-c", DRAW_ICON, PROJECT / "resources" / "icons" / "gdtutor.svg", "icon.png")
    (WORK / "start.py").write_bytes((PROJECT / "gdtutor" / "__main__.py").read_bytes())
    options = ["--name=gdtutor", "--windowed", "--noconfirm", "--log-level=WARN"]
    options += [
        f"--distpath={PROJECT / 'dist'}",
        "--exclude-module=PIL",
        "--exclude-module=tkinter",
    ]
    options += ["--recursive-copy-metadata=gdtutor"]  # it holds each library's licence
    options += [f"--collect-all={package}" for package in TAKEN_WHOLE]
    if sys.platform != "linux":
        options.append("--icon=icon.png")
    run("-m", "PyInstaller", *options, "start.py")
    print(f"Built {PROJECT / 'dist' / 'gdtutor'}")


if __name__ == "__main__":
    main()
