"""The same terms with y, sqrt(y) or log(y) as the response."""

import re

from teachsel.design.design import Design
from teachsel.design.placeholders import quote

_TRANSFORMED = re.compile(r"(?:np\.)?(log|sqrt)\((.+)\)", re.DOTALL)


class Responses:
    """`names` are those of "none", "sqrt" and "log" that every row allows. `given` is in use."""

    def __init__(self, design: Design) -> None:
        code = design.formula.response.code
        self._design = design

        match = _TRANSFORMED.fullmatch(code)
        columns = [quote(str(column)) for column in design.data.columns]
        if match and match[2] in columns:
            self.given, self._plain = match.groups()
        else:
            self.given, self._plain = "none", code
        self._designs = {self.given: design}

        lowest = self.design("none").engine.y.min()
        allowed = {"none": True, "sqrt": lowest >= 0, "log": lowest > 0}
        self.names = [name for name, is_allowed in allowed.items() if is_allowed]

    def design(self, name: str) -> Design:
        """The design for one of the `names`, on the same rows."""
        if name not in self._designs:
            response = self._plain if name == "none" else f"{name}({self._plain})"
            self._designs[name] = self._design.with_response(response)
        return self._designs[name]
