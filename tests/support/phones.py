"""What a thumb does to a page, and what must fit on a phone's screen."""

UPRIGHT, SIDEWAYS = {"width": 360, "height": 640}, {"width": 667, "height": 340}


def click_twice(page, selector):
    """Click a button, and then whatever is in its place 250 ms later, by the page's own clock."""
    page.locator(selector).click(trial=True)
    page.locator(selector).evaluate(
        """async (button) => {
            const { x, y, width, height } = button.getBoundingClientRect();
            button.click();
            await new Promise((resolve) => setTimeout(resolve, 250));
            document.elementFromPoint(x + width / 2, y + height / 2).click();
        }"""
    )


def misfits(page, needed, labelled):
    """What is `needed` but off screen or cut short, and any text under 12 px in `labelled`."""
    assert page.locator(needed).filter(visible=True).count()
    return page.evaluate(
        """([needed, labelled]) => {
            const shown = (selector) =>
                [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
            const isOff = (each) => {
                const { left, top, right, bottom } = each.getBoundingClientRect();
                const isCut = each.matches("button") && each.scrollWidth > each.clientWidth + 1;
                return isCut || Math.min(left, top, innerWidth - right, innerHeight - bottom) < -1;
            };
            const isSmall = (each) => parseFloat(getComputedStyle(each).fontSize) < 12
                && [...each.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
            return [...shown(needed).filter(isOff), ...shown(`${labelled} *`).filter(isSmall)]
                .map((each) => each.outerHTML.slice(0, 120));
        }""",
        [needed, labelled],
    )
