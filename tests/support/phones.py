"""What must fit on a phone's screen."""

UPRIGHT, SIDEWAYS = {"width": 360, "height": 640}, {"width": 667, "height": 340}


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
