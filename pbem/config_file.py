"""Reads the settings from their TOML file."""

import difflib
import os
import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

import msgspec
import webencodings
from msgspec.inspect import DictType, StructType, Type, UnionType, type_info

from pbem.config import Config, ConfigError, require

_SECRETS = ("password", "client_secret")
_PATHS = ("data", "ca_file", "certificate_file", "key_file", "lmtp_socket")
_PASTED = re.compile("[\\xa0\\u200b\\u202f\\u2018\\u2019\\u201c-\\u201e]")


def load_config(path: Path, *, secrets: bool = True) -> Config:
    """Read a settings file, or raise ConfigError.

    Paths are relative to the file. A secret `NAME` may be given as `NAME_file` or `NAME_env`;
    a program that logs in nowhere passes `secrets=False`, and then needs no access to those.
    """
    try:
        table = _parse(_read_text(path))
        table.setdefault("data", Config().data)
        if unknown := _resolve(table, type_info(Config), "", path.absolute().parent, secrets):
            raise ConfigError("; ".join(unknown))
        return msgspec.convert(table, Config)
    except OSError as error:
        raise ConfigError(f"cannot read {error.filename}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise ConfigError(f"{path}: save this file, and those it names, as UTF-8") from None
    except (tomllib.TOMLDecodeError, msgspec.ValidationError, ConfigError) as error:
        problem, _, place = str(error).partition(" - at `$.")
        raise ConfigError(": ".join(filter(None, (str(path), place[:-1], problem)))) from None


def _parse(text: str) -> dict[str, Any]:
    """Parse TOML. An error names any no-break space or curly quote in the faulty line."""
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        number = re.search(r"at line (\d+)", str(error))
        if number and (odd := _PASTED.search(text.split("\n")[int(number[1]) - 1])):
            name = unicodedata.name(odd[0]).lower()
            raise ConfigError(f"{error}: that line has a {name}; type it anew") from None
        raise


def _resolve(table: Any, shape: Type, prefix: str, folder: Path, secrets: bool) -> list[str]:
    """Fill in secrets and whole paths, and return an error message for each unknown key."""
    if isinstance(shape, UnionType):
        shape = shape.types[0]
    if not isinstance(table, dict) or not isinstance(shape, StructType | DictType):
        return []
    if isinstance(shape, DictType):
        known = dict.fromkeys(table, shape.value_type)
    else:
        known = {entry.name: entry.type for entry in shape.fields}
    indirect = [f"{name}_{way}" for name in _SECRETS if name in known for way in ("file", "env")]
    unknown = []
    for key, value in list(table.items()):
        if key in indirect:
            name = key.rpartition("_")[0]
            require(name not in table, f"{prefix}{name} is given twice")
            del table[key]
            table[name] = _read_secret(prefix + key, str(value), folder) if secrets else ""
        elif key not in known:
            near = difflib.get_close_matches(key.lower(), [*known, *indirect], 1)
            hint = f" (did you mean {prefix}{near[0]}?)" if near else ""
            unknown.append(f"unknown setting {prefix}{key}{hint}")
        elif key in _PATHS and isinstance(value, str):
            table[key] = str(folder / Path(value).expanduser())
        else:
            unknown += _resolve(value, known[key], f"{prefix}{key}.", folder, secrets)
    return unknown


def _read_secret(setting: str, place: str, folder: Path) -> str:
    if setting.endswith("_env"):
        require(os.environ.get(place), f"{setting}: the environment variable {place} is not set")
        return os.environ[place]
    file = folder / Path(os.path.expandvars(place)).expanduser()
    secret = _read_text(file).strip()
    require(secret, f"{setting}: {file} is empty")
    return secret


def _read_text(file: Path) -> str:
    return webencodings.decode(file.read_bytes(), webencodings.UTF8, "strict")[0]
