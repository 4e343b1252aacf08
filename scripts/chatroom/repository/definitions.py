"""The main definitions of a source file: what is at its top level, and the methods of its classes."""

import importlib
import posixpath
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Language, Node

_MOST_CHARACTERS = 1_000_000
_MOST_DEPTH = 12
_LONGEST_NAME = 80

# The package of each grammar, and its function that gives the language.
_GRAMMARS = {
    ".py": ("python", "language"),
    ".pyi": ("python", "language"),
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), ("javascript", "language")),
    **dict.fromkeys((".ts", ".mts", ".cts"), ("typescript", "language_typescript")),
    ".tsx": ("typescript", "language_tsx"),
    ".go": ("go", "language"),
    ".rs": ("rust", "language"),
    ".java": ("java", "language"),
    ".c": ("c", "language"),
    ".h": ("c", "language"),
}

# Node types, across all the grammars.
_WRAPPERS = (
    {"decorated_definition", "expression_statement", "if_statement", "else_clause", "try_statement", "block"}
    | {"export_statement", "lexical_declaration", "variable_declaration", "ambient_declaration", "statement_block"}
    | {"internal_module", "module", "type_declaration", "mod_item", "declaration_list", "enum_body_declarations"}
    | {"preproc_if", "preproc_ifdef", "preproc_else", "linkage_specification", "ERROR"}
)
_CLASSES = (
    {"class_definition", "class_declaration", "abstract_class_declaration", "interface_declaration"}
    | {"enum_declaration", "record_declaration", "annotation_type_declaration", "trait_item"}
    | {"struct_specifier", "enum_specifier", "union_specifier"}
)
_NAMED = (
    {"function_definition", "function_declaration", "generator_function_declaration", "function_signature"}
    | {"method_definition", "method_declaration", "abstract_method_signature", "type_alias_declaration"}
    | {"type_spec", "type_alias", "type_definition", "preproc_function_def", "macro_definition"}
    | {"function_item", "function_signature_item", "struct_item", "enum_item", "union_item", "type_item"}
)
_BINDINGS = {"variable_declarator", "public_field_definition", "field_definition", "assignment_expression"}
_FUNCTION_VALUES = {"arrow_function", "function_expression", "generator_function", "class"}


class Definition(NamedTuple):
    line: int
    name: str
    owner: str = ""  # the class or type of a method
    length: int = 1  # in lines


def can_parse(path: str) -> bool:
    return posixpath.splitext(path)[1] in _GRAMMARS


def definitions(text: str, path: str) -> list[Definition]:
    """In the order of the file. Needs the `map` extra."""
    if not can_parse(path) or len(text) > _MOST_CHARACTERS:
        return []
    from tree_sitter import Parser

    language = _language(*_GRAMMARS[posixpath.splitext(path)[1]])
    tree = Parser(language).parse(text.encode(errors="replace"))
    # Overloads and property setters repeat a name.
    first: dict[tuple[str, str], Definition] = {}
    for definition in _inside(tree.root_node, "", 0):
        first.setdefault((definition.owner, definition.name), definition)
    return list(first.values())


@cache
def _language(package: str, function: str) -> "Language":
    from tree_sitter import Language

    return Language(getattr(importlib.import_module(f"tree_sitter_{package}"), function)())


def _inside(parent: "Node | None", owner: str, depth: int) -> Iterator[Definition]:
    if parent is None or depth > _MOST_DEPTH:
        return
    for node in parent.named_children:
        body = node.child_by_field_name("body")
        if node.type in _WRAPPERS and not _is_test_module(node):
            yield from _inside(node, owner, depth + 1)
        elif node.type == "impl_item":
            yield from _inside(body, _type_name(node.child_by_field_name("type")), depth + 1)
        elif node.type in _CLASSES and body:
            for definition in _defined_by(node, owner):
                yield definition
                yield from _inside(body, definition.name, depth + 1)
        elif node.type in _NAMED or _is_notable_binding(node) or _is_prototype(node):
            yield from _defined_by(node, _type_name(node.child_by_field_name("receiver")) or owner)


def _defined_by(node: "Node", owner: str) -> Iterator[Definition]:
    # C nests a name inside its declarators, as in `*(name)(void)`.
    name = node
    while inner := name.child_by_field_name("declarator"):
        name = inner
    for field in ("name", "property", "left"):
        if inner := node.child_by_field_name(field):
            name = inner
            break
    text = _text(name).strip("(*)")
    if name != node and len(text) <= _LONGEST_NAME and len(text.split()) == 1 and text[0] not in "{[":
        yield Definition(name.start_point[0] + 1, text, owner, node.end_point[0] - node.start_point[0] + 1)


def _is_notable_binding(node: "Node") -> bool:
    """In JavaScript, a name that is given a function, or is exported."""
    if node.type not in _BINDINGS:
        return False
    value = node.child_by_field_name("value") or node.child_by_field_name("right")
    if value and value.type in _FUNCTION_VALUES:
        return True
    statement = node.parent and node.parent.parent
    return statement is not None and statement.type == "export_statement"


def _is_prototype(node: "Node") -> bool:
    declarator = node.child_by_field_name("declarator") if node.type == "declaration" else None
    while declarator and declarator.type == "pointer_declarator":
        declarator = declarator.child_by_field_name("declarator")
    return declarator is not None and declarator.type == "function_declarator"


def _is_test_module(node: "Node") -> bool:
    return node.type == "mod_item" and _text(node.child_by_field_name("name")) == "tests"


def _type_name(node: "Node | None") -> str:
    """The plain name in a Go receiver or a Rust `impl`, without pointers and type parameters."""
    while node and node.type != "type_identifier":
        named = node.child_by_field_name("type") or node.child_by_field_name("name")
        node = named or next(iter(node.named_children), None)
    return _text(node)[:_LONGEST_NAME]


def _text(node: "Node | None") -> str:
    if node is None or node.text is None:
        return ""
    return node.text.decode(errors="replace")
