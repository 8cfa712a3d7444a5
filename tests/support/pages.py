"""Pages of a server of ours, in real Chromium."""

from contextlib import contextmanager

PHONE = {"width": 375, "height": 740}


@contextmanager
def visiting(browser, url, refusals=(), **options):
    """A page with cookies of its own. Any error, dialog or request to another site fails the test.

    Chromium logs every refused request, so `refusals` names the statuses that are meant to occur.
    """
    surprises = []

    def let_through(route):
        if route.request.url.startswith(f"{url}/"):
            return route.continue_()
        surprises.append(route.request.url)
        return route.abort()

    def note(message):
        meant = (f"status of {status} " for status in refusals)
        if message.type in ("error", "warning") and not any(x in message.text for x in meant):
            surprises.append(message.text)

    with browser.new_context(base_url=url, **options) as context:
        context.route("**/*", let_through)
        context.set_default_timeout(60_000)
        page = context.new_page()
        page.on("console", note)
        page.on("pageerror", lambda error: surprises.append(error))
        page.on("dialog", lambda dialog: (surprises.append(dialog.message), dialog.dismiss()))
        yield page
    assert not surprises, surprises


def replay_to_the_end(page):
    page.wait_for_selector("#log li", state="attached")  # until then the buttons do nothing
    page.click("#last")
