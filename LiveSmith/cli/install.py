"""Copies what Live needs into a folder of Remote Scripts."""

from __future__ import annotations

import shutil
from pathlib import Path

from .. import __version__
from ..host import library
from ..host.doctor import check_live_version
from ..host.library import REMOTE_SCRIPTS, SCRIPT_DIR, SCRIPT_NAME, USER_LIBRARY, script_version


class InstallError(Exception):
    """Its text tells the user what to do."""


def install(target: Path | None) -> str:
    """Returns what to tell the user."""
    target = target or library.usual_target()
    replaced = script_version(target)
    place(target)
    lines = [
        f"Live Smith {__version__} is in {target}" + (f", in place of {replaced}." if replaced else "."),
        "Restart Live if it is running: it reads scripts only when it starts.",
        f"{'If you have not yet, two' if replaced else 'Two'} clicks remain. {library.HOW_TO_SWITCH_ON}",
    ]
    if (newest := library.newest_version()) and not (live := check_live_version(newest)).ok:
        lines.append(live.detail)
    return "\n".join(lines)


def target_in(folder: Path) -> Path:
    """People name the User Library, its Remote Scripts or the script's own folder, and mean the same."""
    folder = folder.expanduser().absolute()
    if folder.name == SCRIPT_NAME:
        return folder
    if folder.name == USER_LIBRARY or (folder / REMOTE_SCRIPTS).is_dir():
        return folder / REMOTE_SCRIPTS / SCRIPT_NAME
    return folder / SCRIPT_NAME


def shipped_files() -> dict[Path, Path]:
    """Each file's place in the installed folder, and where it is now."""
    files = {file.relative_to(SCRIPT_DIR): file for file in SCRIPT_DIR.rglob("*") if file.is_file()}
    # A wheel has the licence inside the package, and a checkout has it beside.
    files.setdefault(Path("LICENSE"), SCRIPT_DIR.with_name("LICENSE"))
    return {name: file for name, file in sorted(files.items()) if _live_needs(name)}


def place(target: Path) -> None:
    """Make `target` a copy of the script. Whatever fails, it holds a whole copy: the new one or the old."""
    _refuse_unless_ours(target)
    # Beside the target, so that renaming works, and under a name that Live does not take for a script.
    work = target.with_name(f".{SCRIPT_NAME}-update")
    new, old = work / "new", work / "old"
    try:
        shutil.rmtree(work, ignore_errors=True)
        for name, file in shipped_files().items():
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, new / name)
        _swap(new, target, old)
    except OSError as error:
        raise InstallError(f"Could not write {target}: {error}. If Live is running, quit it and try again.") from error
    finally:
        if target.exists() or not old.exists():
            shutil.rmtree(work, ignore_errors=True)


def _swap(new: Path, target: Path, old: Path) -> None:
    try:
        if target.exists() or target.is_symlink():
            target.rename(old)
        new.rename(target)
    except BaseException:
        if old.exists() and not target.exists():
            old.rename(target)
        raise


def _live_needs(name: Path) -> bool:
    litter = any(part.startswith(".") or part == "__pycache__" for part in name.parts)
    return not litter and name.parts[0] != "cli" and name.suffix not in (".typed", ".pyi")


def _refuse_unless_ours(target: Path) -> None:
    if not target.exists():
        return
    is_source = target.samefile(SCRIPT_DIR) or target.with_name("build.py").exists() or (target / ".git").exists()
    if is_source and not target.is_symlink():
        raise InstallError(f"{target} is source code, not an installed copy. Choose another folder with --to.")
    if not _holds_only_the_script(target):
        raise InstallError(f"{target} is not a copy of Live Smith, so it was left alone. Move it away and try again.")


def _holds_only_the_script(folder: Path) -> bool:
    """Unzipping often nests the script in a second folder of the same name."""
    if script_version(folder):
        return True
    return folder.is_dir() and all(
        entry.name in (".DS_Store", "__MACOSX") or (entry.name == SCRIPT_NAME and script_version(entry))
        for entry in folder.iterdir()
    )
