"""Lets compiled code pass a named tuple as one pointer.

Numba would pass each part of each array in it, which makes hundreds of arguments to compile.
"""

from typing import Any, TypeVar

from numba import typeof, types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import (
    NativeValue,
    lower_getattr_generic,
    models,
    register_model,
    typeof_impl,
    unbox,
)

Kind = TypeVar("Kind", bound=type)


class _Reference(types.Type):
    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"&{target}")


def by_reference(kind: Kind) -> Kind:
    """Compiled code can then read the named tuple's fields, but not make or unpack one."""
    typeof_impl.register(kind)(
        lambda value, _: _Reference(types.NamedTuple([*map(typeof, value)], kind))  # type: ignore[no-untyped-call]
    )
    return kind


@register_model(_Reference)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Reference) -> None:
        super().__init__(manager, kind, manager[kind.target].get_value_type().as_pointer())  # type: ignore[no-untyped-call]


@unbox(_Reference)  # type: ignore[no-untyped-call, untyped-decorator]
def _from_python(kind: _Reference, value: Any, tools: Any) -> Any:
    fields = tools.unbox(kind.target, value)
    pointer = cgutils.alloca_once_value(tools.builder, fields.value)  # type: ignore[no-untyped-call]
    return NativeValue(pointer, fields.is_error, fields.cleanup)  # type: ignore[no-untyped-call]


@infer_getattr
class _Fields(AttributeTemplate):
    key = _Reference

    def generic_resolve(self, kind: _Reference, name: str) -> Any:  # type: ignore[override]
        return dict(zip(kind.target.fields, kind.target, strict=True)).get(name)


@lower_getattr_generic(_Reference)  # type: ignore[no-untyped-call, untyped-decorator]
def _read_field(context: Any, builder: Any, kind: _Reference, pointer: Any, name: str) -> Any:
    place = cgutils.gep_inbounds(builder, pointer, 0, kind.target.fields.index(name))  # type: ignore[no-untyped-call]
    return _load_constant(builder, place)


def _load_constant(builder: Any, place: Any) -> Any:
    """Each number is marked as unchanging, so that its load can leave a loop."""
    kind = place.type.pointee
    if not hasattr(kind, "elements"):
        value = builder.load(place)
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
        return value
    parts = (cgutils.gep_inbounds(builder, place, 0, n) for n in range(len(kind.elements)))  # type: ignore[no-untyped-call]
    whole = kind(None)
    for index, part in enumerate(parts):
        whole = builder.insert_value(whole, _load_constant(builder, part), index)
    return whole
