"""Use an explorer's widgets without a browser."""

import ipywidgets as widgets

_CONTROLS = (widgets.Button, widgets.Checkbox, widgets.ToggleButtons, widgets.SelectionSlider)


def descendants(widget):
    yield widget
    for child in getattr(widget, "children", ()):
        yield from descendants(child)


def page(explorer):
    """All the HTML that the explorer shows."""
    return "".join(w.value for w in descendants(explorer.widget) if isinstance(w, widgets.HTML))


def press(explorer, label):
    """Click the button whose words start with `label`."""
    buttons = (w for w in descendants(explorer.widget) if isinstance(w, widgets.Button))
    next(button for button in buttons if button.description.startswith(label)).click()
    return explorer


def use_a_control(explorer, generator):
    live = [w for w in descendants(explorer.widget) if isinstance(w, _CONTROLS) and not w.disabled]
    boxes = [w for w in live if isinstance(w, widgets.Checkbox)]
    pool = boxes if boxes and generator.random() < 0.3 else [w for w in live if w not in boxes]
    control = pool[generator.integers(len(pool))]
    if isinstance(control, widgets.Button):
        control.click()
    elif isinstance(control, widgets.Checkbox):
        control.value = not control.value
    else:
        control.index = int(generator.integers(len(control.options)))
