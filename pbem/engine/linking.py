"""Makes Numba optimise a whole search once, and not each of its functions at every level.

Left alone, Numba makes machine code for each function with all that it calls, and then does it
all again for the caller. That is most of its time and memory.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _Library(JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        """Only enough to make it small, as the whole is optimised later."""
        module.data_layout = self._codegen._data_layout
        for function in (each for each in module.functions if not each.is_declaration):
            builder = self._codegen._pass_builder(opt=1)  # type: ignore[no-untyped-call]
            builder.getFunctionPassManager().run(function, builder)


class _PartLibrary(_Library):
    """Holds code only until a caller takes it in."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _WholeLibrary(_Library):
    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage.name == "linkonce_odr":
                function.linkage = "internal"  # so that unused arguments and copies are dropped
            ours = function.name.startswith("_ZN4pbem")
            if ours and b"alwaysinline" not in b" ".join(function.attributes):
                function.add_function_attribute("noinline")  # a huge function is slow to compile
        # Level 3 takes longer, and its code is no faster.
        builder = self._codegen._pass_builder(opt=2)  # type: ignore[no-untyped-call]
        builder.getModulePassManager().run(self._final_module, builder)


class PartCompiler(Compiler):
    """For a function that only compiled code calls."""

    def compile_extra(self, function: Any) -> Any:
        state: Any = self.state
        state.flags.no_compile = True
        state.library = _PartLibrary(state.targetctx.codegen(), function.__qualname__)  # type: ignore[no-untyped-call]
        result = super().compile_extra(function)  # type: ignore[no-untyped-call]
        # Numba files the code under a built-in function of its own, which it never calls.
        handle = list[None]().sort
        state.targetctx.insert_user_function(handle, result.fndesc, [result.library])
        return result._replace(entry_point=handle)


class WholeCompiler(Compiler):
    """For a function that Python calls."""

    def compile_extra(self, function: Any) -> Any:
        state: Any = self.state
        state.library = _WholeLibrary(state.targetctx.codegen(), function.__qualname__)  # type: ignore[no-untyped-call]
        state.library.enable_object_caching()
        return super().compile_extra(function)  # type: ignore[no-untyped-call]
