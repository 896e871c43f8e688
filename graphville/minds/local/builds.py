"""The builds of llama.cpp on this machine, and how to make one for its processor."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from graphville.errors import InputError
from graphville.minds.local import hub

SERVER_VARIABLE = "GRAPHVILLE_LLAMA_SERVER"
WHEEL, COMPILED, PROGRAM = "wheel", "compiled", "llama-server"
COMPILE = "graphville doctor --compile"
# These parts would need Rust and downloads of their own, and we use none of them.
_CMAKE_ARGS = "-DLLAMA_LLGUIDANCE=OFF -DLLAMA_BUILD_BORINGSSL=OFF -DLLAMA_USE_PREBUILT_UI=OFF"


@dataclass(frozen=True)
class Build:
    """`path` is the program, or else the folder of a package xllamacpp."""

    name: str
    path: Path

    @property
    def identity(self) -> str:
        """Changes when the build is replaced."""
        files = [self.path] if self.name == PROGRAM else sorted(self.path.glob("xllamacpp.*"))
        stats = [file.stat() for file in files]
        # A wheel is the same in every environment that it is installed in.
        made = version("xllamacpp") if self.name == WHEEL else [s.st_mtime_ns for s in stats]
        return f"{self.name} {made} {[s.st_size for s in stats]}"


def wheel() -> Build:
    spec = find_spec("xllamacpp")
    assert spec and spec.origin
    return Build(WHEEL, Path(spec.origin).parent)


def on_this_machine() -> list[Build]:
    builds = [wheel()]
    if (package := _compiled_folder() / "xllamacpp").is_dir():
        builds.append(Build(COMPILED, package))
    named = os.environ.get(SERVER_VARIABLE)
    if program := shutil.which(Path(named or PROGRAM).expanduser()):
        builds.append(Build(PROGRAM, Path(program).absolute()))
    elif named:
        raise InputError(
            f"{SERVER_VARIABLE} names {named}, but there is no program there. "
            "Give it the path of llama-server, or unset it."
        )
    return builds


def faster_command() -> str | None:
    """What would bring a faster build than those that are here."""
    names = {build.name for build in on_this_machine()}
    if sys.platform == "win32":
        return None if PROGRAM in names else "winget install llama.cpp"
    # The wheel for macOS already uses the processor's own instructions, or the GPU.
    if COMPILED in names or sys.platform == "darwin":
        return None
    has_cuda = shutil.which("nvcc") and Path("/proc/driver/nvidia/gpus").is_dir()
    return f"XLLAMACPP_BUILD_CUDA=1 {COMPILE}" if has_cuda else COMPILE


def compile_here() -> None:
    """Compiles the wheel's source package into the cache, so that the wheel stays as it is."""
    compilers = os.name == "nt" or shutil.which(os.environ.get("CXX", "c++"))
    if not (compilers and shutil.which("cmake")):
        raise InputError("Compiling llama.cpp needs CMake and a C++ compiler. Install both first.")
    folder = _compiled_folder()
    unfinished = folder.with_name(f"{folder.name}.part")
    shutil.rmtree(unfinished, ignore_errors=True)
    # An environment that uv made has no pip.
    installer = [sys.executable, "-m", "pip"] if find_spec("pip") else ["uv", "pip"]
    command = [*installer, "install", "--no-cache-dir", "--target", str(unfinished)]
    command += ["--no-binary", "xllamacpp", f"xllamacpp=={version('xllamacpp')}"]
    options = {"CMAKE_ARGS": f"{_CMAKE_ARGS} {os.environ.get('CMAKE_ARGS', '')}"}
    try:
        subprocess.run(command, env=os.environ | options, stdout=sys.stderr, check=True)
        shutil.rmtree(folder, ignore_errors=True)
        unfinished.rename(folder)
    except (OSError, subprocess.CalledProcessError) as error:
        cause = error if isinstance(error, OSError) else "the lines above say why"
        raise InputError(f"llama.cpp was not compiled: {cause}. The wheel still works.") from None


def _compiled_folder() -> Path:
    return hub.cache_folder() / "builds" / version("xllamacpp")
