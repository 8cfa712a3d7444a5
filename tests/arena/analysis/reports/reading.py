"""Writing a report, and taking it apart."""

import json
import re

from arena.analysis.reports.report import write_report


def sections(**options):
    page = write_report(**options).read_text("utf-8").partition("</main>")[0]
    found = re.findall(r'<section id="([\w-]+)".*?>(.*?)</section>', page, re.S)
    return {"header": page} | dict(found)


def figures(section):
    return list(map(json.loads, re.findall(r'application/json">(.*?)</script>', section)))


def words(html):
    return " ".join(re.sub(r"<[^>]*>", " ", html).replace("−", "-").split())
