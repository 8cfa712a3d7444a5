"""The tournament server's pages and JSON API: `arena serve`."""
