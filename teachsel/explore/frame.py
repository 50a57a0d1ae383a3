"""What every explorer shares: controls -> result -> numbers, picture and details."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Generic, Self, TypeVar

import ipywidgets as widgets
from matplotlib.figure import Figure

from teachsel import progress
from teachsel.errors import InputError
from teachsel.explore import markup
from teachsel.explore.controls import button, offers
from teachsel.explore.markup import Tile
from teachsel.explore.screen import Screen
from teachsel.options import check_choice
from teachsel.plots.picture import HEIGHT, Picture
from teachsel.threads import one_thread

R = TypeVar("R")


class Explorer(Generic[R]):
    """An interactive view. Show it by leaving it on the last line of a cell.

    Attributes
    ----------
    result
        What the line of Python at the foot gives. None while there is an `error`.
    sentence : str
        The words at the top.
    code : str
        The line of Python at the foot.
    error : Exception or None
        Why there is no result, when the controls ask for something impossible.
    controls : dict
        The controls, by name.
    widget : ipywidgets.Widget
        The root widget, for a layout of your own.

    Examples
    --------
    >>> import teachsel as ts
    >>> explorer = ts.explore.criteria("y ~ .", ts.load("cement")).set(terms=["x1", "x2"])
    >>> explorer.result.terms, explorer.code
    (('x1', 'x2'), 'ts.fit("y ~ x1 + x2", ts.load("cement"))')
    """

    question = ""
    picture_height = HEIGHT
    details_lines = 0  # room kept for the details, so that the page below does not jump
    seed = 0

    def __init__(self, controls: dict[str, Any], panel: Sequence[widgets.Widget] = ()) -> None:
        """Each of `controls` has a `value`. `panel` lays them out, with any buttons."""
        self.controls = controls
        self.result: R | None = None
        self.error: BaseException | None = None
        self.sentence = ""
        self.code = ""
        self._holding = False
        self._screen = Screen(self.question, panel or list(controls.values()), self.picture_height)
        self.widget = self._screen.widget
        for control in controls.values():
            control.observe(lambda _: self._refresh(), "value")
        self._refresh()

    # What each explorer fills in.

    def _update_controls(self) -> None:
        """Bring up to date the controls whose choices depend on earlier ones."""

    def _compute(self) -> R:
        raise NotImplementedError

    def _describe(self, result: R) -> tuple[str, list[Tile]]:
        """A sentence on what just happened, and the main numbers."""
        raise NotImplementedError

    def _picture(self, result: R) -> Picture:
        raise NotImplementedError

    def _code(self) -> str:
        raise NotImplementedError

    def _details(self, result: R) -> str:
        return ""

    def _notes(self, result: R) -> Sequence[str]:
        return ()

    # What users call.

    @property
    def figure(self) -> Figure:
        """The picture on the screen, as a new matplotlib figure."""
        if self.result is None:
            raise InputError(f"There is no picture. {self.sentence}")
        return self._picture(self.result).figure()

    def set(self, **values: Any) -> Self:
        """Move several controls at once.

        Parameters
        ----------
        **values
            The new values, by their names in `controls`. If one is refused, no control moves.

        Returns
        -------
        Explorer
            This explorer.

        Examples
        --------
        >>> import teachsel as ts
        >>> ts.explore.criteria().set(terms=["RD"], criterion="cp").result.formula
        'WP ~ RD'
        """
        for name in values:
            check_choice("control", name, self.controls)
        before = {name: control.value for name, control in self.controls.items()}
        with self._one_refresh():
            try:
                self._move(values)
            except InputError:
                self._move(before)
                raise
        return self

    def resample(self) -> Self:
        """Move on to the next random draw, as the Resample button does.

        Examples
        --------
        >>> import teachsel as ts
        >>> ts.explore.subsets(seed=3).resample().seed
        4
        """
        with self._one_refresh():
            self.seed += 1
        return self

    def try_this(self, *steps: str) -> Self:
        """Show things to try at the top of the explorer, where they stay in view.

        Parameters
        ----------
        *steps : str
            A sentence or two for each step. Numbered buttons choose the step to show.

        Returns
        -------
        Explorer
            This explorer.

        Examples
        --------
        >>> import teachsel as ts
        >>> explorer = ts.explore.criteria().try_this("Tick RD.", "Now tick OBP too.")
        """
        self._screen.show_steps(steps)
        return self

    def close(self) -> None:
        """Remove the explorer from the page and free its widgets.

        Examples
        --------
        >>> import teachsel as ts
        >>> ts.explore.criteria().close()
        """
        self._screen.close()

    def __repr__(self) -> str:
        return f"{self.question}\n{self.sentence}\n{self.code}"

    def _ipython_display_(self) -> None:
        self._screen.display(repr(self))

    # How a click becomes a new screen.

    def _resample_button(self) -> widgets.Button:
        return self._button("Resample", self.resample)

    def _button(self, label: str, action: Callable[[], object]) -> widgets.Button:
        def guarded() -> None:
            with self._showing_errors():
                action()

        return button(label, guarded)

    def _move(self, values: dict[str, Any]) -> None:
        """Go in the order of `controls`, since one control may decide what the next offers."""
        for name, control in self.controls.items():
            if name not in values:
                continue
            if not offers(control, values[name]):
                raise InputError(f"The {name} control does not offer {values[name]!r}.")
            control.value = values[name]
            self._update_controls()

    @contextmanager
    def _one_refresh(self) -> Iterator[None]:
        """Hold the display back while several controls move."""
        was_holding = self._holding
        self._holding = True
        try:
            yield
        finally:
            self._holding = was_holding
            self._refresh()

    def _refresh(self) -> None:
        if self._holding:
            return
        self._holding = True  # An explorer may move its own controls meanwhile.
        listening = progress.listener.set(self._screen.show_progress)
        try:
            with self._showing_errors(), one_thread():
                self._update_controls()
                self._show(self._compute())
        finally:
            progress.listener.reset(listening)
            self._holding = False

    def _show(self, result: R) -> None:
        self.result = result
        self.error = None
        self.sentence, tiles = self._describe(result)
        picture = self._picture(result)
        self.code = self._code()
        details = self._details(result)
        footer = markup.footer(details, self.details_lines, self._notes(result), self.code)
        self._screen.show(markup.headline(self.sentence, tiles), picture, footer)

    @contextmanager
    def _showing_errors(self) -> Iterator[None]:
        """ipywidgets hides a callback's exception, which would leave stale numbers on show."""
        try:
            yield
        except InputError as error:
            self._show_error(error, str(error))
        except KeyboardInterrupt as error:
            self._show_error(error, "You stopped the work. Use any control to start again.")
            raise
        except Exception as error:
            self._show_error(error, f"teachsel has a fault: {error!r}")
            raise

    def _show_error(self, error: BaseException, sentence: str) -> None:
        self.result = None
        self.error = error
        self.sentence = sentence
        self.code = ""
        footer = markup.footer("", self.details_lines, (), "")
        self._screen.show(markup.headline(sentence, problem=True), None, footer)
