"""What subjects and wizards do in a browser."""

from playwright.sync_api import expect


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def lines(page):
    return page.locator("#lines li")


def arrive(subject, shown="#waiting"):
    """From the link to the waiting room, in a study with no opening questions."""
    button(subject, "Start").click()
    button(subject, "I agree to take part").click()
    expect(subject.get_by_role("heading", name="What to do")).to_be_visible()
    button(subject, "Continue").click()
    expect(subject.locator(shown)).to_be_visible()
    return subject


def begin(subject):
    """From the link to the first task, in a study that needs no wizard."""
    return arrive(subject, "#composer")


def take(wizard):
    expect(wizard.locator("#go-label")).to_have_text("Take")
    wizard.locator("#go").click()
    expect(wizard.locator("#stage")).to_contain_text("Task")
    expect(wizard.locator("#stage")).not_to_contain_text("watching")


def say(subject, text):
    subject.locator("#message").fill(text)
    subject.locator("#send").click()


def keys(wizard, *pressed):
    for key in pressed:
        wizard.keyboard.press(key)


def hear(wizard):
    expect(wizard.locator("#label-state")).to_contain_text("check and confirm")


def confirm(wizard):
    hear(wizard)
    wizard.locator("#go").click()
    expect(wizard.locator("#label-state")).to_contain_text("confirmed")


def reply(wizard, group, *names):
    for name in names:
        button(wizard.get_by_role("group", name=group), name).click()
    button(wizard, "Send").click()


def answer(subject, label="Continue"):
    """Fill in every question on the page."""
    form = subject.locator("#page")
    expect(form.locator("fieldset, .question").first).to_be_visible()
    for group in form.locator("fieldset").all():
        group.get_by_role("radio").last.check()
    for box in form.locator("textarea").all():
        box.fill("No idea")
    for box in form.get_by_role("spinbutton").all():
        box.fill("33")
    button(form, label).click()
