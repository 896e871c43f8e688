"""What a user does on the page."""

from playwright.sync_api import expect


def tab(page, *names):
    for name in names:
        page.get_by_role("tab", name=name, exact=True).click()


def submit(within, **fields):
    for label, text in fields.items():
        field = within.get_by_label(label.replace("_", " ")).filter(visible=True)
        field.fill(text)
    field.press("Enter")


def at_step(page, step):
    expect(page.locator("#map")).to_have_attribute("data-step", str(step))


def seek(page, step):
    page.get_by_label("Time", exact=True).fill(str(step))
    at_step(page, step)


def inspect(page, name, *pages):
    tab(page, "Town", "Residents")
    page.locator("#town").get_by_role("button", name=name).click()
    expect(page.locator(".profile h2")).to_have_text(name)
    tab(page, *pages)
