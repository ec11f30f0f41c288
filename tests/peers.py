"""Fetches other people's Remote Scripts, unmodified. Their servers never run."""

import hashlib
import shutil
import subprocess
import sys
import tarfile
import zipfile

PIP = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary", ":all:"]
WHEELS = {
    "ableton-mcp==1.4.5": (
        "26dfa9fb6c0654c317f8f62691b42b7386015a022745003f15107ef3ee8b6c5f",
        "MCP_Server/bundled_ableton_remote_script/AbletonMCP_init.py",
    ),
    "mcp-server-ableton-live==1.8.1": (
        "8571b3f48e52d39c6a6b78dacc07d672e4ecc7360932369a9932ebb785f8f73e",
        "ableton_live_mcp/remote_script/__init__.py",
    ),
}
ABLETON_JS = "ableton-js@4.1.0", "d98266af1c56ac556cc481618ed957e23de3bc98a8bf69681ef7252df51eba5e"
LOOPBACK = {"ABLETON_MCP_HOST": "127.0.0.1", "ABLETON_MCP_PORT": "0"}


def download(command, folder, sha256):
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    (archive,) = [*folder.glob("*.whl"), *folder.glob("*.tgz")]
    assert hashlib.sha256(archive.read_bytes()).hexdigest() == sha256
    return archive


def from_wheel(requirement, folder):
    sha256, member = WHEELS[requirement]
    script = folder / "AbletonMCP"
    script.mkdir()
    with zipfile.ZipFile(download([*PIP, requirement], folder, sha256)) as wheel:
        (script / "__init__.py").write_bytes(wheel.read(member))
    return script


def ableton_js(folder):
    """It finds its client, and names its own port, through files in the temporary folder."""
    name, sha256 = ABLETON_JS
    with tarfile.open(download([shutil.which("npm"), "pack", "--ignore-scripts", name], folder, sha256)) as archive:
        archive.extractall(folder, filter="data")
    return (folder / "package" / "midi-script").rename(folder / "AbletonJS")
