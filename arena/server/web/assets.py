"""Scripts and styles, all from installed packages."""

import os
from importlib.resources import files
from pathlib import Path

from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

_BORROWED = {
    "report.css": files("arena.analysis.reports") / "templates/style.css",
    "charts.js": files("arena.analysis.reports") / "templates/charts.js",
    "plotly.js": files("plotly") / "package_data/plotly.min.js",
}


class Assets(StaticFiles):
    def __init__(self) -> None:
        super().__init__(packages=[("arena.server.web", "static")])

    def lookup_path(self, path: str) -> tuple[str, os.stat_result | None]:
        if path in _BORROWED:
            return str(_BORROWED[path]), Path(str(_BORROWED[path])).stat()
        return super().lookup_path(path)

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        # Kept, but checked, since upgrades change it.
        response.headers["Cache-Control"] = "no-cache"
        return response
