"""A team's side of an upload: `arena submit`."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import httpx

from arena._support.database import database_files
from arena._support.unpacking import MAX_UNPACKED, MEGABYTE
from arena._support.words import counted
from arena.errors import ArenaError, TooLargeError
from arena.lab.authoring.check import Problem, ProgramReport, Report
from arena.plugins.finding import find_bot
from arena.plugins.folders import folder_as_one_bot, main_files
from arena.plugins.spec import BotSpec
from arena.plugins.versions import with_version
from arena.server.season import archives
from storage.records import FIRST_ASSIGNMENT

POLL_SECONDS = 0.5
TIMEOUT_SECONDS = 120


def submit(
    bot: str, url: str, token: str, tell: Callable[[str], object], assignment: str | None = None
) -> Report:
    """Upload a bot and wait for its check. `assignment` is a number or a title."""
    names, content = _packed(bot, tell)
    if not (token := token.strip()).isascii() or not token.isprintable():
        raise ArenaError("That is not a token. Copy it again, with nothing round it.")
    if not url.startswith(("http://", "https://")):
        raise ArenaError(f"{url!r} is not a server's address, such as https://poker.example.org.")
    try:
        headers = {"Authorization": f"Bearer {token}"}
        site = httpx.URL(url).join("/")  # a team may paste the address of any page
        with httpx.Client(base_url=site, headers=headers, timeout=TIMEOUT_SECONDS) as server:
            number, title, is_marked = _assignment_on(server, assignment, tell)
            names["assignment"] = str(number)
            sent = _answer(server.post("/api/submissions", params=names, content=content))
            tell(f"Submission {sent['id']} is being checked in the server's sandbox.")
            while sent["state"] == "waiting":
                time.sleep(POLL_SECONDS)
                sent = _answer(server.get(f"/api/submissions/{sent['id']}"))
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        is_untrusted = "CERTIFICATE_VERIFY_FAILED" in str(error)
        hint = ". To trust the organiser's own certificate, set SSL_CERT_FILE to its file."
        raise ArenaError(
            f"Cannot reach the server at {url}: {error}{hint * is_untrusted}"
        ) from None
    if sent["state"] == "accepted":
        warnings = sent.get("warnings", [])  # a server of an earlier release sends none
        does = "is accepted" if warnings else "now counts" if title else "now plays"
        whose = f"{sent['name']} in {title}" if title else sent["name"]
        tell(" ".join([f"Version {sent['version']} {does} for {whose}.", *warnings]))
        if is_marked:
            tell(f"The check gives no mark. Your marks will be at {site}assignments/{number}")
    report = sent["report"]
    report["problems"] = [Problem(**each) for each in report["problems"]]
    log = sent.get("build_log")
    return Report(**report) if log is None else ProgramReport(**report, build_log=log)


def _assignment_on(
    server: httpx.Client, typed: str | None, tell: Callable[[str], object]
) -> tuple[int, str, bool]:
    """Find an assignment's number, its title, and whether it gives marks.

    The title is empty unless the assignment was named or is one of several.
    """
    answer = server.get("/api/assignments")
    if typed is None and answer.is_client_error:  # as from a server of an earlier release
        return FIRST_ASSIGNMENT, "", False
    assignments = _answer(answer)["items"]
    titles = {each["id"]: each["title"] for each in assignments}
    marked = {each["id"] for each in assignments if each["baselines"]}
    listed = ", ".join(f"{number} ({title})" for number, title in titles.items())
    if typed is None:
        if len(titles) == 1:
            return FIRST_ASSIGNMENT, "", FIRST_ASSIGNMENT in marked
        tell(f"This goes to the first assignment. --assignment chooses among {listed}.")
        typed = str(FIRST_ASSIGNMENT)
    for number, title in titles.items():
        if " ".join(typed.split()).casefold() in (str(number), title.casefold()):
            return number, title, number in marked
    raise ArenaError(f"There is no assignment {typed!r}. The server has {listed}.")


def _packed(bot: str, tell: Callable[[str], object]) -> tuple[dict[str, str], bytes]:
    if bot.lower().endswith(".zip"):
        archives.check_size((path := Path(bot)).stat().st_size)
        return {"filename": path.name}, path.read_bytes()
    spec = _bot_at(bot)
    is_code = spec.has_main_file and not spec.is_policy
    if not is_code or spec.options or "/" in spec.as_found.target:
        raise ArenaError("Submit a Python file, a folder or a zip, with no options.")
    files = {name: Path(spec.root, name) for name in spec.files}
    files = {name: x for name, x in files.items() if x.resolve() not in database_files(None)}
    if sum(map(os.path.getsize, files.values())) > MAX_UNPACKED:
        megabytes = MAX_UNPACKED // MEGABYTE
        raise TooLargeError(f"{spec.label}'s files come to more than the limit of {megabytes} MB.")
    content = archives.zipped({name: path.read_bytes() for name, path in files.items()})
    archives.check_size(len(content))
    listed = ", ".join(list(files)[:10]) + ", …" * (len(files) > 10)
    tell(f"Sending {counted(len(files), 'file')}: {listed}")
    main = f"{spec.target}:{spec.attribute}" if spec.attribute else spec.target
    stem = Path(spec.root).name if spec.is_program else Path(spec.target).stem
    return {"filename": f"{stem}.zip", "main": main}, content


def _bot_at(bot: str) -> BotSpec:
    """Find the bot to send. A folder with one goes whole, whatever its main file is called."""
    if Path(bot).is_dir() and len(main_files(folder := Path(bot).resolve())) == 1:
        return with_version(folder_as_one_bot(folder))
    return find_bot(bot)


def _answer(response: httpx.Response) -> Any:
    if response.headers.get("content-type") != "application/json":
        status = f"{response.status_code} {response.reason_phrase}"
        raise ArenaError(f"{response.url.netloc.decode()} answered {status}, and not as an arena.")
    if not response.is_success:
        raise ArenaError(response.json().get("detail", response.reason_phrase))
    return response.json()
