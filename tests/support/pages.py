"""What subjects and wizards do in a browser."""

from playwright.sync_api import expect


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def lines(page):
    return page.locator("#lines li")


def arrive(subject, shown="#waiting"):
    """From the link to the waiting room, in a study with no opening questions."""
    button(subject, "Start").click()
    button(subject, "I agree to take part").press("Enter")
    expect(subject.get_by_role("heading", name="What to do")).to_be_visible()
    button(subject, "Continue").press("Enter")
    expect(subject.locator(shown)).to_be_visible()
    return subject


def begin(subject):
    """From the link to the first task, in a study that needs no wizard."""
    return arrive(subject, "#composer")


def take(wizard):
    """The subject on the desk if they are free, or else the first who is."""
    free = wizard.locator("#queue button:visible", has_text="free")
    shown = free.and_(wizard.locator("[aria-pressed=true]"))
    expect(free.first).to_be_visible()
    if not shown.count():
        free.first.click()
    expect(shown).to_be_visible()
    ready(wizard)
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


def caught_up(wizard):
    """Once the console has dealt with every key so far, and the server has answered them."""
    wizard.evaluate("""async () => {
        const { inTurn } = await import("/console/keyboard.js");
        await new Promise(inTurn);
    }""")


def ready(wizard):
    """Once a console that was reloaded, or turned to another subject, has filled its desk."""
    caught_up(wizard)
    expect(wizard.locator("#desk")).to_have_attribute("aria-busy", "false")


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
