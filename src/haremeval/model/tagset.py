"""Tagsets: the built-in HAREM ones, and any `harem.conf`."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple
from unicodedata import combining, normalize
from zlib import crc32

from haremeval.errors import InputError, excerpt
from haremeval.model.document import Label

Tree = dict[str, "Tree"]
OTHER = "OUTRO"

_SECOND_HAREM = {
    "PESSOA": "INDIVIDUAL CARGO GRUPOIND GRUPOMEMBRO MEMBRO GRUPOCARGO POVO",
    "ORGANIZACAO": "ADMINISTRACAO EMPRESA INSTITUICAO",
    "LOCAL/HUMANO": "PAIS DIVISAO REGIAO CONSTRUCAO RUA",
    "LOCAL/FISICO": "AGUACURSO AGUAMASSA RELEVO PLANETA ILHA REGIAO",
    "LOCAL/VIRTUAL": "COMSOCIAL SITIO OBRA",
    "LOCAL/OUTRO": "OUTRO",
    "OBRA": "REPRODUZIDA ARTE PLANO",
    "ACONTECIMENTO": "EFEMERIDE ORGANIZADO EVENTO",
    "ABSTRACCAO": "DISCIPLINA ESTADO IDEIA NOME",
    "COISA": "CLASSE SUBSTANCIA OBJECTO MEMBROCLASSE",
    "VALOR": "CLASSIFICACAO QUANTIDADE MOEDA",
    "TEMPO/TEMPO_CALEND": "DATA INTERVALO HORA",
    "TEMPO": "DURACAO FREQUENCIA GENERICO",
}
_FIRST_HAREM = {
    "PESSOA": "INDIVIDUAL GRUPOMEMBRO CARGO GRUPOCARGO GRUPOIND MEMBRO",
    "ORGANIZACAO": "INSTITUICAO EMPRESA ADMINISTRACAO SUB",
    "LOCAL": "ADMINISTRATIVO ALARGADO VIRTUAL GEOGRAFICO CORREIO",
    "TEMPO": "DATA PERIODO HORA CICLICO",
    "VALOR": "QUANTIDADE CLASSIFICACAO MOEDA",
    "ABSTRACCAO": "DISCIPLINA NOME IDEIA PLANO MARCA ESTADO ESCOLA OBRA",
    "OBRA": "REPRODUZIDA PRODUTO PUBLICACAO ARTE",
    "ACONTECIMENTO": "ORGANIZADO EVENTO EFEMERIDE",
    "COISA": "OBJECTO CLASSE SUBSTANCIA",
    "VARIADO": "OUTRO",
}
_MINI_HAREM = {**_FIRST_HAREM, "OBRA": "REPRODUZIDA PUBLICACAO ARTE", "COISA": "OBJECTO CLASSE SUBSTANCIA MEMBROCLASSE"}
BUILT_IN = {"harem2": _SECOND_HAREM, "harem1": _FIRST_HAREM, "miniharem": _MINI_HAREM}

_INVERSE_PAIRS = (
    ("ident", "ident"),
    ("inclui", "incluido"),
    ("sede_de", "ocorre_em"),
    ("vinculo_inst", "vinculo_inst"),
    ("relacao_profissional", "relacao_profissional"),
    ("relacao_familiar", "relacao_familiar"),
    ("outra_edicao", "outra_edicao"),
    ("natural_de", "local_nascimento_de"),
    ("residente_de", "residencia_de"),
    ("autor_de", "obra_de"),
    ("produtor_de", "produzido_por"),
    ("proprietario_de", "propriedade_de"),
    ("representante_de_disciplina", "representado_por"),
    ("participante_em", "ter_participacao_de"),
    ("nome_de", "nomeado_por"),
)
_BASIC_PAIRS = _INVERSE_PAIRS[:3]


def _both_ways(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    return {name: inverse for pair in pairs for name, inverse in (pair, pair[::-1])}


BASIC_RELATIONS = tuple(_both_ways(_BASIC_PAIRS))


class Tagset(NamedTuple):
    """A tree of label names, and each relation's inverse. `own` marks one made from a gold's labels."""

    name: str
    tree: Tree
    inverses: Mapping[str, str] = _both_ways(_INVERSE_PAIRS)
    own: bool = False

    def cut(self, label: Label) -> Label:
        """The label's longest prefix in the tagset. An unknown category stays."""
        if self.own:
            return label
        level = self.tree
        for depth, name in enumerate(label):
            if name not in level:
                return label[: max(depth, 1)]
            level = level[name]
        return label


def fold(name: str) -> str:
    """A name in capitals and without accents, as HAREM writes its labels."""
    if name.isascii():
        return name.upper()
    return "".join(character for character in normalize("NFD", name.upper()) if not combining(character))


def tree_of(labels: Iterable[Label]) -> Tree:
    tree: Tree = {}
    for label in labels:
        level = tree
        for name in label:
            level = level.setdefault(name, {})
    return tree


def _add_other(tree: Tree) -> Tree:
    for category, types in tree.items():
        if category != OTHER:
            for name, subtypes in types.items():
                if name != OTHER:
                    subtypes.setdefault(OTHER, {})
            types.setdefault(OTHER, {})
    tree.setdefault(OTHER, {})
    return tree


@cache
def built_in(name: str) -> Tagset:
    children = BUILT_IN[name]
    tree = tree_of((*parent.split("/"), child) for parent in children for child in children[parent].split())
    return Tagset(name, _add_other(tree) if name == "harem2" else tree)


def parse_conf(text: str, file: str) -> Tagset:
    """Read a `harem.conf`. Its name is a hash of its content, which is what a signature needs."""
    labels: list[Label] = []
    pairs = list(_BASIC_PAIRS)
    for number, line in enumerate(text.splitlines(), 1):
        entry = line.partition("#")[0].strip()
        if not entry:
            continue
        parsed = re.fullmatch(r"([CTSXYR])\s*:\s*([\w.-]+)\s*(?:;\s*([\w.-]*))?", entry, re.IGNORECASE)
        if not parsed or (parsed[3] and parsed[1].upper() != "R"):
            problem = f"expected C:, T:, S:, X:, Y: or R: and a name, or a # comment; found {excerpt(entry)}"
            raise InputError(problem, file, number)
        kind = parsed[1].upper()
        if kind == "R" and parsed[3]:
            pairs.append((parsed[2].lower(), parsed[3].lower()))
        elif kind in "CTS":
            depth = "CTS".index(kind)
            parent = labels[-1][:depth] if labels else ()
            if len(parent) < depth:
                raise InputError(f"{excerpt(entry)} has no {'CT'[depth - 1]}: line above it", file, number)
            labels.append((*parent, fold(parsed[2])))
    if not labels:
        raise InputError("the tagset declares no category (C:NAME)", file)
    tagset = Tagset("harem2", _add_other(tree_of(labels)), _both_ways([*pairs, *_BASIC_PAIRS]))
    if tagset == built_in("harem2"):
        return tagset
    content = repr((sorted(paths(tagset.tree)), sorted(tagset.inverses.items())))
    return tagset._replace(name=f"{crc32(content.encode()):08x}")


def paths(tree: Tree) -> list[Label]:
    """Every node of the tree."""
    return [(name, *rest) for name, children in tree.items() for rest in [(), *paths(children)]]
