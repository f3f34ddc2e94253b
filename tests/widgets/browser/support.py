"""Working a tool's form as its reader does."""

CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"], "reduced_motion": "reduce"}
SETTLE = """async (form) => {
    const load = (name) => import(new URL(name, document.querySelector("script[src$='/main.js']").src));
    const [{ isCurrent }, { recalled }] = await Promise.all([load("live.js"), load("memory.js")]);
    await recalled;
    while (!isCurrent(form) || form.querySelector("[data-waiting]")) {
        await new Promise((done) => form.addEventListener("widget:updated", done, { once: true }));
    }
}"""


def tool(page):
    form = page.locator("[data-remember]").first
    form.evaluate(SETTLE)
    return form


def change(form, step):
    if isinstance(step, str):
        form.locator(step).click()
    else:
        name, value = step
        control = form.locator(f"[name={name}]")
        if value is True:
            control.check()
        elif control.evaluate("control => control.matches('select')"):
            control.select_option(value, force=True)
        else:
            control.fill(value)
            control.blur()
    form.evaluate(SETTLE)


def box_of(page):
    return page.locator("textarea[name=text]").first


def choose_recent(page, opening):
    page.get_by_role("button", name="Recent").first.click()
    page.get_by_role("group", name="Recent texts").get_by_role("button", name=opening).click()
