"""Plan a runner for each inner function, so that one that fails to build costs no other."""

from kembench.build.plan import Program
from kembench.measure.functions import source
from kembench.model.inner_function import InnerFunction
from kembench.util import paths
from kembench.util.files import write_if_changed
from kembench.util.hashing import short_hash

_SOURCES = paths.ROOT / "bench" / "function"


def plan_for(program: Program, function: InnerFunction) -> Program:
    """The program's own objects, linked with the call. That is compiled without -flto, so the
    linker must keep whatever it calls, and cannot merge that into the loop."""
    plan, spec = program.plan, program.spec
    text = source.text_of(function, spec.function_prefix)
    name = f"functions/{short_hash(text)}"
    folder = program.executable.parent / name
    write_if_changed(folder / "call.c", text)
    compiler = [*plan.scheme_compiler(spec), "-fno-lto", "-include", _SOURCES / "function.h"]
    call = plan.graph.compile(folder / "call.o", folder / "call.c", compiler)
    # A source that is included, to reach its static functions, is not linked a second time.
    included = [
        own
        for file, own in zip(spec.sources, program.own_objects, strict=False)
        if any(file.as_posix().endswith(f"/{name}") for name in function.include)
    ]
    return program.derive(
        f"{name}/runner",
        harness=[plan.harness_object(_SOURCES / "command.c"), call, *program.harness],
        objects=[each for each in program.objects if each not in included],
    )
