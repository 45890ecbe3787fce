"""Write the C source that runs one inner function. bench/function/function.h is its interface."""

import re

from kembench.model.inner_function import InnerFunction

_COMMENT_OR_LITERAL = re.compile(
    r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", re.S
)
_INNERMOST_BRACKETS = re.compile(r"\([^(){}\[\]]*\)|\[[^(){}\[\]]*\]|\{[^(){}\[\]]*\}")
_NAME = r"[A-Za-z_]\w*"
# Once brackets and initial values are gone, a declaration is a type and then names.
_DECLARATION = re.compile(rf"\s*(?:{_NAME}[\s*]+)+({_NAME}(?:\s*,[\s*]*{_NAME})*)\s*")
_NO_VARIABLE = re.compile(
    r"\b(typedef|register|return|goto|if|else|for|while|do|switch)\b|^\s*(struct|union|enum)\s+\w+\s*$"
)

_TEMPLATE = """\
#include <stddef.h>
#include <stdint.h>
{includes}
void kembench_function(void) {{
{setup}
;
{kept}for (unsigned long kembench_left; (kembench_left = kembench_next_calls());) {{
for (; kembench_left; kembench_left--) {{
{{
{call}
;
}}
KEMBENCH_BARRIER();
}}
}}
}}
"""


def declared(setup: str) -> list[str]:
    """The variables that C statements declare outside any block, and before any directive."""
    text, removed = _COMMENT_OR_LITERAL.sub(" ", setup).partition("#")[0], 1
    text = re.sub(r"\b(for|if|while|switch)\b", r";\1", text)
    text = re.sub(r"\b(struct|union|enum)\s*\{", r"\1 unnamed {", text)
    while removed:
        # A block ends a statement, and an initial value or the body of a type does not.
        text = re.sub(r"\)\s*\{[^{}]*\}(?!\s*[,;])", ");", text)
        text, removed = _INNERMOST_BRACKETS.subn(" ", text)
    statements = [re.sub(r"=[^,]*", "", each) for each in text.split(";")]
    found = (_DECLARATION.fullmatch(each) for each in statements if not _NO_VARIABLE.search(each))
    return [name for each in found if each for name in re.findall(_NAME, each[1])]


def text_of(function: InnerFunction, namespace: str) -> str:
    """The variables that the call uses are hidden from the optimiser. It would otherwise work an
    inlined call out in advance from their known values, or drop the parts whose results go unused.
    """
    setup, call = (
        each.replace("{namespace}", namespace) for each in (function.setup, function.call)
    )
    used = set(re.findall(_NAME, call))
    return _TEMPLATE.format(
        includes="".join(f'#include "{header}"\n' for header in function.include),
        setup=setup,
        kept="".join(f"KEMBENCH_KEEP({name});\n" for name in declared(setup) if name in used),
        call=call,
    )
